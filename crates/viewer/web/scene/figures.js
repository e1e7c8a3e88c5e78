// The meshes of bodies. Each fills a box of 1 by 1 by 1 that stands on the origin and faces along y.

/** How a piece is coloured and how it moves. */
export const PIECE = { main: 0, dark: 1, light: 2, leftLeg: 3, rightLeg: 4, tail: 5 };

/** @typedef {{corners: number[][], faces: number[], piece: number}} Solid */

/**
 * Rings, one above the other and closed at both ends.
 * @param {number} piece
 * @param {number} sides With 4, a ring is a rectangle.
 * @param {number[][]} rings z, half the width and half the depth of each; then its x and y.
 * @returns {Solid}
 */
function stack(piece, sides, rings) {
  const reach = sides === 4 ? Math.SQRT2 : 1;
  const around = [...Array(sides).keys()];
  const corners = rings.flatMap(([z, wide, deep, x = 0, y = 0]) =>
    around.map((side) => {
      const angle = (2 * Math.PI * (side + 0.5)) / sides;
      return [x + reach * wide * Math.sin(angle), y + reach * deep * Math.cos(angle), z];
    }),
  );
  const top = corners.length - sides;
  const walls = [...Array(top).keys()].flatMap((a) => {
    const b = a - (a % sides) + ((a + 1) % sides);
    return [a, b, b + sides, a, b + sides, a + sides];
  });
  const lids = [0, top].flatMap((first) =>
    around.slice(2).flatMap((side) => [first, first + side - 1, first + side]),
  );
  return { corners, faces: [...walls, ...lids], piece };
}

/**
 * @param {number} piece
 * @param {number[]} middle x and y.
 * @param {number[]} half Its width and depth.
 * @param {number[]} heights From and to.
 */
function box(piece, middle, half, heights) {
  return stack(
    piece,
    4,
    heights.map((z) => [z, ...half, ...middle]),
  );
}

/** Lays what stands upright on its front, head first. @param {Solid} solid */
function prone(solid) {
  return { ...solid, corners: solid.corners.map(([x, y, z]) => [x, z - 0.5, 0.5 - y]) };
}

/** @param {Solid[]} solids */
function meshOf(solids) {
  /** @type {number[][]} */
  const [corners, indices] = [[], []];
  for (const solid of solids) {
    const first = corners.length / 4;
    indices.push(...solid.faces.map((index) => first + index));
    corners.push(...solid.corners.flatMap((corner) => [...corner, solid.piece]));
  }
  return { corners: new Float32Array(corners), indices: new Uint32Array(indices) };
}

const { main, dark, light, leftLeg, rightLeg, tail } = PIECE;
const QUARTERS = [-1, 1].flatMap((x) => [-1, 1].map((y) => [x, y]));

// biome-ignore format: a line for each solid
const SOLIDS = {
  person: [
    box(leftLeg, [-0.2, 0], [0.15, 0.24], [0, 0.46]),
    box(rightLeg, [0.2, 0], [0.15, 0.24], [0, 0.46]),
    stack(main, 6, [[0.42, 0.44, 0.46], [0.76, 0.56, 0.54], [0.83, 0.3, 0.3]]),
    stack(light, 6, [[0.83, 0.14, 0.26, 0, 0.12], [0.92, 0.23, 0.42, 0, 0.16], [1, 0.13, 0.24, 0, 0.12]]),
  ],
  furniture: [
    box(main, [0, 0], [0.44, 0.44], [0.9, 1]),
    ...QUARTERS.map(([x, y]) => box(leftLeg, [0.36 * x, 0.36 * y], [0.04, 0.04], [0, 0.9])),
  ],
  vehicle: [
    stack(main, 4, [[0.16, 0.5, 0.5], [0.5, 0.5, 0.5], [0.58, 0.47, 0.47]]),
    stack(dark, 4, [[0.58, 0.45, 0.31, 0, -0.1], [0.94, 0.38, 0.21, 0, -0.14]]),
    box(main, [0, -0.14], [0.38, 0.21], [0.94, 1]),
    box(light, [0, 0.495], [0.42, 0.01], [0.36, 0.48]),
    ...[-0.31, 0.31].map((y) => box(dark, [0, y], [0.52, 0.07], [0, 0.36])),
  ],
  animal: [
    box(main, [0, -0.1], [0.4, 0.4], [0.35, 0.8]),
    box(light, [0, 0.42], [0.22, 0.18], [0.65, 1]),
    ...QUARTERS.map(([x, y]) => box(x === y ? leftLeg : rightLeg, [0.26 * x, 0.28 * y - 0.1], [0.1, 0.08], [0, 0.35])),
  ],
  fish: [
    stack(main, 6, [[0.2, 0.1, 0.1], [0.55, 0.6, 0.5], [0.8, 0.5, 0.42], [1, 0.05, 0.05]]),
    stack(tail, 4, [[0, 0.3, 0.45], [0.24, 0.06, 0.06]]),
  ].map(prone),
  drone: [
    box(main, [0, 0], [0.14, 0.24], [0, 0.8]),
    box(dark, [0, 0], [0.4, 0.04], [0.3, 0.5]),
    ...QUARTERS.map(([x, y]) => stack(y > 0 ? light : main, 6, [0.8, 1].map((z) => [z, 0.22, 0.22, 0.3 * x, 0.27 * y]))),
  ],
};

/** @type {Record<string, ReturnType<typeof meshOf>>} */
export const FIGURES = {
  ...Object.fromEntries(Object.entries(SOLIDS).map(([name, solids]) => [name, meshOf(solids)])),
  diver: meshOf(SOLIDS.person.map(prone)),
};

/** @typedef {keyof typeof SOLIDS | "diver"} Shape */
