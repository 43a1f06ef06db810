/**
 * The only script of a report. It contains no report data: each control specifies its targets in `data-*` attributes.
 */
export const PAGE_SCRIPT = `
document.getElementById('theme').addEventListener('click', () => {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = dark ? 'light' : 'dark';
});

function highlightElements(scope, key, idList = '') {
  const ids = idList.split(' ');
  for (const element of scope.querySelectorAll('[data-' + key + ']')) {
    element.classList.toggle('selected', ids.includes(element.dataset[key]));
  }
}

function applyControl(control) {
  if (control.matches('[data-branches]')) {
    highlightElements(control.closest('.routine'), 'edge', control.dataset.edges);
    highlightElements(control.closest('.routine'), 'node', control.dataset.nodes);
    highlightElements(control.closest('.process'), 'branch', control.dataset.branches);
  } else if (control.matches('select')) {
    const panels = control.closest('.switch').querySelectorAll('.panel');
    panels.forEach((panel, i) => (panel.hidden = i !== control.selectedIndex));
  }
}

document.addEventListener('change', (event) => applyControl(event.target));
addEventListener('pageshow', () => [...document.querySelectorAll('input:checked, select')].reverse().forEach(applyControl));
document.addEventListener('click', (event) => {
  const target = document.getElementById(event.target.closest('a')?.hash.slice(1));
  if (target?.matches('details')) target.open = true;
});
for (const drawing of document.querySelectorAll('.drawing')) {
  drawing.scrollLeft = (drawing.scrollWidth - drawing.clientWidth) / 2;
}
`;
