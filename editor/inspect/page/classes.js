// The list of classes, and one class's chain, flags, properties and functions.

let classes = [];

const refreshClasses = live(async signal => {
  classes = await call('classes', {}, {signal});
  for (const c of classes) Object.assign(c, {total: 0, children: []});
  for (const c of classes) {
    for (const i of c.chain) classes[i].total += c.objects;
    classes[c.chain.at(-2)]?.children.push(c);
  }
  drawClasses();
}, () => address.view === 'classes');

function classLink(name, key) {
  return h('button.plain.link', {onclick: () => go({view: 'classes', class: key})}, name);
}

function arrangeClasses(changes) {
  amend(changes);
  drawClasses();
}

function drawClasses() {
  if (!classes.length) return;
  const chosen = address.class ? classes.find(c => c.key === address.class) : classes[0];
  const listed = listedClasses().map(({c, depth, count}) => item(c.key, [c.marks, c.castFlag, depth, count, c === chosen], () =>
    h(c === chosen ? '.node.selected' : '.node', {depth: depth + 0.6},
      h('button.plain.label', {onclick: () => go({class: c.key})}, h('span.clip', null, c.name), tags(c.marks), c.castFlag && tags(['cast flag'])),
      h('span.count', {title: address.classOrder === 'count' ? 'Objects of exactly this class' : 'Objects, with those of subclasses'}, grouped(count)))));
  reconcile($('class-tree'), listed.length ? listed : [notice('No class matches.')]);
  reconcile($('class-details'), chosen ? classItems(chosen) : [notice(`There is no class ${address.class} now.`)]);
}

// listedClasses returns those that the filter lets through, as a tree or with the most objects first.
function listedClasses() {
  const byName = (a, b) => a.name.localeCompare(b.name);
  const branch = c => [c, ...c.children.toSorted(byName).flatMap(branch)];
  const filter = address.classFilter.trim().toLowerCase();
  const matching = classes.filter(c => c.chain.length === 1).flatMap(branch).filter(c => c.name.toLowerCase().includes(filter));
  if (address.classOrder === 'count') {
    return matching.sort((a, b) => b.objects - a.objects || byName(a, b)).map(c => ({c, depth: 0, count: c.objects}));
  }
  return matching.map(c => ({c, depth: filter ? 0 : c.chain.length - 1, count: c.total}));
}

function classItems({objects, total, children, chain: indices, ...declared}) {
  const chain = indices.map(i => classes[i]).map(({name, key, castFlag}) => ({name, key, castFlag}));
  const showObjects = () => go({view: 'objects', search: 'is:' + declared.key});
  return [
    item('title', [declared, chain], () => h('.title', null,
      h('.crumbs', {title: 'Base chain'}, chain.flatMap((c, i) => [i > 0 && h('span', null, '›'), classLink(c.name, c.key)])),
      h('.line', null, h('h3.clip', null, declared.name), tags(declared.marks), h('button', {id: 'instances', onclick: showObjects}, 'Show objects')))),
    item('count', [objects, total], () => h('div', null, classRow('Objects', grouped(objects)), classRow('With subclasses', grouped(total)))),
    item('members', [declared, chain], () => classMembers(declared, chain)),
  ];
}

function classRow(name, value, note, flags) {
  return h('.row', null, rowName(twist(false), name, flags, name),
    h('.value', null, h('span.clip', {title: value}, value)), h('.type.clip', null, note));
}

function classMembers({properties = [], functions = [], signatures = {}}, chain) {
  const section = (title, rows) => rows.length ? [h('.group', null, title), ...rows] : [];
  const functionRow = name => Object.hasOwn(signatures, name) ? classRow(name + '()', signatures[name]) : classRow(name + '()', 'func(…)', 'Lua');
  return h('div', null,
    section('Cast flags', chain.filter(c => c.castFlag).map(c => classRow(c.name, c.castFlag))),
    chain.flatMap(c => section('Properties of ' + c.name,
      properties.filter(p => p.owner === c.name).map(p => classRow(p.name, p.type, rangeText(p), p.flags)))),
    section('Functions', functions.map(functionRow)));
}
