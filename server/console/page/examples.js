// Programs that run in one click. Each is quick on a CPU too, and needs no stored array.

export const EXAMPLES = {
  "Option price": `# A call option by Monte Carlo. The ten million paths are never in memory.
z = randn(10_000_000, dtype='float32', seed=1)
pay = maximum(100 * exp(0.03 + 0.2 * z) - 105, 0)
{'price': mean(pay), 'error': std(pay) / sqrt(pay.size)}`,

  "Random walks": `# Four walks of a million steps. The device reduces them for the plot.
steps = randn(1_000_000, 4, dtype='float32', seed=7)
cumsum(steps, axis=0)`,

  Dice: `# The totals of five dice, thrown a million times.
throws = random.randint(1, 7, (1_000_000, 5), seed=1)
sum(throws, axis=1)`,

  Mandelbrot: `c = linspace(-2.2, 1, 960) + 1j * linspace(-1.1, 1.1, 660)[:, None]
z, steps = zeros_like(c), zeros(c.shape)
for i in range(60):
    inside = z.real ** 2 + z.imag ** 2 < 4
    z, steps = where(inside, z * z + c, z), steps + inside
sqrt(steps)`,

  Correlations: `# Each column mixes the ones before it.
x = cumsum(randn(100_000, 6, seed=1), axis=1)
corrcoef(x.T)`,

  "Colour wheel": `# Three channels make an image.
y, x = linspace(-1, 1, 512)[:, None, None], linspace(-1, 1, 512)[None, :, None]
hue = cos(arctan2(y, x) + 2 * pi / 3 * arange(3) + 6 * hypot(x, y))
0.5 + 0.5 * hue * minimum(hypot(x, y), 1)`,
};

// Where the shape alone would choose another view.
export const EXAMPLE_VIEWS = { Dice: "Histogram" };
