export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f5f6f8, #0f1218); --card: light-dark(#fff, #181c25); --inset: light-dark(#f5f6f8, #11151c);
  --text: light-dark(#1b2230, #e4e8f0); --muted: light-dark(#596375, #9aa5b8); --border: light-dark(#dde1e8, #2c3342);
  --accent: light-dark(#3451d1, #8fa6ff); --success: light-dark(#12733f, #5fd394);
  --error: light-dark(#bd2130, #ff8b94); --warning: light-dark(#8a5a00, #f0bd5a);
  --c0: #4269d0; --c1: #e0a010; --c2: #3ca951; --c3: #a463f2; --c4: #1fb5c4; --c5: #ff8ab7; --c6: #9c6b4e; --c7: #97bbf5;
  --level: var(--muted); --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace;
}
.success, .covered { --level: var(--success) } .error { --level: var(--error) }
.warning, .unknown { --level: var(--warning) } .neutral, .infeasible { --level: var(--muted) }
* { box-sizing: border-box; min-width: 0 }
body { margin: 0 auto; max-width: 74rem; padding: 1rem 1.25rem 4rem; background: var(--page); color: var(--text);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h1, h2, h3, p, dl, dd, pre, figure, ul, ol { margin: 0 }
h2 { font-size: 1.15rem } h3 { font-size: 1rem } a { color: var(--accent) }
code, pre { font: 13px/1.55 var(--mono); white-space: pre-wrap; tab-size: 4 }
button, select { font: inherit; color: inherit; background: var(--card); border: 1px solid var(--border); border-radius: 6px;
  padding: .25rem .6rem; max-width: 100% }
button, summary, label { cursor: pointer } input { accent-color: var(--accent) }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px }
.muted { color: var(--muted); font-size: .9rem; font-weight: 400 } .coloured { color: var(--level) }

.brand { display: flex; justify-content: space-between; align-items: center; margin-bottom: .75rem; color: var(--muted) }
.brand b { color: var(--accent); font-size: 1.1rem } .brand button { font-size: .85rem }
.verdict { display: flex; flex-wrap: wrap; align-items: center; gap: .25rem 1.5rem; padding: 1rem 1.5rem; border-radius: 10px;
  border: 1px solid color-mix(in srgb, var(--level) 40%, transparent); background: color-mix(in srgb, var(--level) 10%, var(--card)) }
.verdict h1 { font-size: 2rem; color: var(--level) } .verdict div { flex: 1 1 16rem; font-size: 1.05rem }
.subject { color: var(--muted); font: 13px/1.6 var(--mono) }
main, .stack { display: grid; gap: 1rem } main { margin-top: 1rem }
.card { background: var(--card); border: 1px solid var(--border); border-radius: 10px; padding: 1rem 1.25rem }
section.card, .part { display: grid; gap: .6rem; align-content: start }
.card.problem { border-left: 4px solid var(--level) }
summary h2, summary h3, .heading h2 { display: inline; margin-right: .6rem } details > .stack { margin-top: 1rem; gap: 1.5rem }
.routine > .columns { margin-top: .5rem } @media (min-width: 56rem) { .routine > .columns { grid-template-columns: 1fr 2fr } }
.columns { display: grid; gap: 1rem 1.5rem; grid-template-columns: repeat(auto-fit, minmax(min(100%, 22rem), 1fr)); align-items: start }
.tiles { display: grid; gap: .75rem; grid-template-columns: repeat(auto-fit, minmax(min(100%, 9.5rem), 1fr)) }
.tile { background: var(--inset); border-radius: 8px; padding: .7rem .9rem; display: grid; gap: .3rem; align-content: start }
.tile b { font-size: 1.5rem; line-height: 1.2 } .tile .muted { font-size: .82rem }
.meter { display: flex; height: 6px; border-radius: 3px; overflow: hidden } .meter i { background: var(--level); min-width: 4px }
.badge { display: inline-block; padding: 0 .5em; border-radius: 1em; font: 600 12px/1.7 system-ui, sans-serif; color: var(--level);
  background: color-mix(in srgb, var(--level) 12%, transparent); white-space: nowrap; vertical-align: 1px }
dl { display: grid; grid-template-columns: fit-content(60%) 1fr; gap: .25rem 1rem; align-items: baseline }
dt { color: var(--muted); font-size: .9rem; overflow-wrap: normal } dd { white-space: pre-wrap } .copy { user-select: all }
.scroll { overflow: auto; position: relative }
table { border-collapse: collapse; width: 100% }
th { text-align: left; color: var(--muted); font-size: .82rem; font-weight: 600; white-space: nowrap }
th, td { padding: .35rem .9rem .35rem 0; vertical-align: baseline; border-bottom: 1px solid var(--border); overflow-wrap: normal }
td code { display: block; min-width: 12rem; overflow-wrap: anywhere } tr:last-child td { border: 0 }

.listing { background: var(--inset); border-radius: 8px; padding: .5rem 0; max-height: 32rem; font: 13px/1.6 var(--mono); tab-size: 4 }
.process .listing { max-height: none }
.line { white-space: pre; padding-right: 1rem; width: max-content; min-width: 100% }
.line::before { content: attr(data-line); display: inline-block; width: 3.2em; margin-right: 1em; text-align: right; color: var(--muted) }
.line .badge { margin-left: .6em } .badge.selected { outline: 2px solid var(--accent) }
mark { color: inherit; background: color-mix(in srgb, var(--level) 18%, transparent); border-bottom: 2px solid var(--level) }
mark.unknown { border-bottom-style: dashed } mark.infeasible { border-bottom-style: dotted }

.paths { border: 0; margin: 0; padding: 2px; max-height: 60rem; overflow: auto; font-size: .9rem }
.paths label { display: grid; grid-template-columns: auto 1fr; gap: .5rem; align-items: baseline; padding: .35rem .5rem; border-radius: 6px }
.paths label:has(:checked) { background: color-mix(in srgb, var(--accent) 11%, transparent) }
.paths code { display: none; color: var(--muted) } .paths label:has(:checked) code { display: block }
.drawing { background: var(--inset); border-radius: 8px; max-height: 60rem }
.drawing svg { display: block; margin: auto; max-width: 100%; height: auto; font: 12px var(--mono) }
.drawing text { fill: var(--text); text-anchor: middle; dominant-baseline: central; white-space: pre }
.node > :not(text) { fill: var(--card); stroke: var(--muted) } .node.selected > :not(text) { stroke: var(--accent); stroke-width: 2 }
.edge { color: var(--muted) } .edge.unknown { color: var(--level) } .edge.selected { color: var(--accent) }
.edge path { fill: none; stroke: currentColor } .edge.selected path { stroke-width: 3 } .edge polygon { fill: currentColor }
.edge.unknown path { stroke-dasharray: 6 4 } .edge.infeasible path { stroke-dasharray: 2 4 }
.edge text { fill: currentColor; stroke: var(--inset); stroke-width: 8; stroke-linejoin: round; paint-order: stroke; font-weight: 600 }
.panel svg { display: block; width: 100%; min-width: 40rem; height: auto; color: var(--muted) }
.legend { display: flex; flex-wrap: wrap; gap: .1rem 1rem; font-size: .85rem; margin-top: .4rem }
.legend i { font-style: normal; margin-right: .3em }

.features { columns: 20rem; column-gap: 2rem } .features section { break-inside: avoid; padding-bottom: 1rem }
.features ul { list-style: none; padding: 0; font-size: .88rem }
.features li { display: flex; justify-content: space-between; align-items: baseline; gap: .75rem; padding: .2rem 0; border-bottom: 1px solid var(--border) }
.features .badge { flex: none } .features .muted { display: block }
.card:has(#faulty:checked) .features :is(li.success, li.neutral, section:not(:has(li.error, li.warning))) { display: none }
.slices { display: grid; grid-auto-flow: column; grid-auto-columns: minmax(min(100%, 19rem), 1fr); grid-template-rows: auto auto 1fr; gap: .4rem 1rem }
.slices > div { display: grid; grid-row: span 3; grid-template-rows: subgrid; align-items: start }
@media (max-width: 40rem) {
  body { padding: .75rem .6rem 2rem } .card { padding: .8rem } .verdict { padding: .8rem 1rem }
  thead { display: none } table, tbody, tr { display: block } tr + tr { border-top: 1px solid var(--border); margin-top: .5rem; padding-top: .5rem }
  td { display: grid; grid-template-columns: 5.5rem 1fr; align-items: baseline; border: 0; padding: .1rem 0 } td code { min-width: 0 }
  td::before { content: attr(data-label); color: var(--muted); font-size: .82rem }
}
@media print { button { display: none } .listing, .paths, .drawing { max-height: none } }
`;
