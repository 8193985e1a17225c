// The tree of classes, and one class's chain, flags, properties and functions.

let classes = [];

const refreshClasses = live(async signal => {
  classes = await call('classes', {}, signal);
  classes.forEach(c => c.total = 0);
  classes.forEach(c => c.chain.forEach(i => classes[i].total += c.objects));
  drawClasses();
}, () => state.view === 'classes');

function classLink(name) {
  return h('button.plain.link', {onclick: () => { state.className = name; drawClasses(); showView('classes'); }}, name);
}

function drawClasses() {
  const chosen = classes.find(c => c.name === state.className) ?? classes[0];
  if (!chosen) return;
  const branch = parent => classes.filter(c => c.chain.at(-2) === parent).sort((a, b) => a.name.localeCompare(b.name))
    .flatMap(c => [c, ...branch(c.chain.at(-1))]);
  reconcile($('class-tree'), branch(undefined).map(c => ({key: c.chain.at(-1), data: [c, c === chosen], build: () =>
    h(c === chosen ? '.node.selected' : '.node', {depth: c.chain.length - 0.4},
      h('button.plain.label', {onclick: () => { state.className = c.name; drawClasses(); }},
        h('span.clip', null, c.name), tags(c.marks), c.castFlag && tags(['cast flag'])),
      h('span.count', {title: 'Objects, with those of subclasses'}, grouped(c.total)))})));
  const chain = chosen.chain.map(i => classes[i]), {objects, total, ...declared} = chosen;
  reconcile($('class-details'), [
    {key: 'title', data: declared, build: () => h('.title', null,
      h('.crumbs', {title: 'Base chain'}, chain.flatMap((c, i) => [i > 0 && h('span', null, '›'), classLink(c.name)])),
      h('.line', null, h('h3.clip', null, chosen.name), tags(chosen.marks),
        h('button', {id: 'instances', onclick: () => { searchFor('is:' + chosen.name); showView('objects'); }}, 'Show objects')))},
    {key: 'count', data: [objects, total], build: () =>
      h('div', null, classRow('Objects', grouped(objects)), classRow('With subclasses', grouped(total)))},
    {key: 'members', data: declared, build: () => classMembers(chosen, chain)},
  ]);
}

function classRow(name, value, note, flags) {
  return h('.row', null, h('.name', null, h('span.twist'), h('span.clip', null, name), tags(flags)),
    h('.value', null, h('span.clip', {title: value}, value)), h('.type.clip', null, note));
}

function classMembers({properties = [], functions = []}, chain) {
  const section = (title, rows) => rows.length ? [h('.group', null, title), ...rows] : [];
  return h('div', null,
    section('Cast flags', chain.filter(c => c.castFlag).map(c => classRow(c.name, c.castFlag))),
    chain.flatMap(c => section('Properties of ' + c.name,
      properties.filter(p => p.owner === c.name).map(p => classRow(p.name, p.type, rangeText(p), p.flags)))),
    section('Functions', functions.map(name => classRow(name + '()', ''))));
}
