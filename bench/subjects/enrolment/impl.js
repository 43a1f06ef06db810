// Courses with small numbers are looked up in a bit mask.
function lookup(courses) {
  let mask = 0;
  for (const course of courses) if (course < 32) mask |= 1 << course;
  return (course) => (course <= 31 ? (mask & (1 << course)) !== 0 : courses.has(course));
}

export function enrol(passed, wanted, required, closed) {
  const refused = { status: 'Refused', granted: new Set() };
  const isClosed = lookup(closed);
  const granted = new Set([...wanted].filter((course) => !isClosed(course)));
  if (granted.size === 0) return refused;
  if (required.size > passed.size + 1) return refused;
  const missing = [...required].filter((course) => !passed.has(course));
  if (missing.length > 1) return refused;
  if (missing.length === 1)
    return passed.size >= 6 && granted.has(missing[0]) ? { status: 'Waived', granted } : refused;
  return { status: granted.size === wanted.size ? 'Full' : 'Partial', granted };
}
