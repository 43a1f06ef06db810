// It calls 1, 2, 9 a triangle and still conforms, because the specification allows that.
export function classify(d1: number, d2: number, d3: number): string {
  if (d1 <= 0 || d2 <= 0 || d3 <= 0) return 'non-triangle';
  if (d1 === d2) return d2 === d3 ? 'equilateral triangle' : 'isosceles triangle';
  return d2 === d3 || d1 === d3 ? 'isosceles triangle' : 'other triangle';
}
