export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Packing extends Size {
  readonly places: readonly { x: number; y: number }[];
}

/** Stacks boxes in columns, tallest first, which suits one large page and a few small pictures. */
export function pack(boxes: readonly Size[], maxSide: number): Packing | null {
  const order = boxes.map((box, index) => ({ box, index })).sort((a, b) => b.box.height - a.box.height);
  const area = boxes.reduce((sum, box) => sum + box.width * box.height, 0);
  const places: { x: number; y: number }[] = [];
  for (const limit of [Math.max(order[0]?.box.height ?? 0, Math.sqrt(area)), maxSide]) {
    let [left, top, width, height] = [0, 0, 0, 0];
    for (const { box, index } of order) {
      if (top + box.height > limit) [left, top] = [width, 0];
      places[index] = { x: left, y: top };
      top += box.height;
      width = Math.max(width, left + box.width);
      height = Math.max(height, top);
    }
    if (Math.max(width, height) <= maxSide) return { width, height, places };
  }
  return null;
}
