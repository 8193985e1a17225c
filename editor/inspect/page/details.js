// The panel of the selected object.

const details = {
  open: {},            // each open path's offset
  problems: new Map(), // by path: why its last edit was refused
  object: null,        // as the game last sent it
  listsOverrides: false,
  waitTimer: null,
};

const refreshDetails = live(async signal => {
  if (!address.selected) return drawNotice('Choose an object to see and edit its properties.');
  const asOf = ownChanges.length;
  try {
    details.object = {...await call('details', {id: address.selected, open: details.open}, {signal}), asOf};
  } catch (error) {
    if (signal.aborted || isOutage(error)) throw error;
    resetWhy();
    return drawNotice(error.status === 410 ? 'This object is gone: it was deleted, destroyed or collected.' : error.message);
  }
  drawObject();
  if (tree.mustReveal) openOuters(details.object.outers ?? []);
}, () => address.view === 'objects');

function drawObject() {
  const {rows = [], asOf, asset, instance, ...object} = details.object;
  const items = rows.flatMap((row, i) => [
    row.owner !== rows[i - 1]?.owner && item('class ' + row.owner, null, () => h('.group', null, row.owner)),
    ...rowItems({...row, id: object.id, depth: 0, asOf, seen: []}),
  ]);
  const heading = [item('heading', object, () => objectHeading(object)), asset && assetBar(asset), instance && instanceBar(object.id, instance)];
  $('rows').classList.toggle('instance', Boolean(instance));
  drawDetails(heading, rows.length ? items : [notice('Its class has no properties.')]);
}

function drawNotice(text) {
  details.object = null;
  drawDetails([], [notice(text)]);
}

function drawDetails(heading, rows) {
  clearTimeout(details.waitTimer);
  reconcile($('heading'), heading);
  reconcile($('rows'), rows);
  $('details').inert = false;
  $('trace').disabled = heading.length === 0;
}

// leaveDetails locks the panel of the object that was selected, and empties it if the next is slow to come.
function leaveDetails() {
  $('details').inert = true;
  $('trace').disabled = true;
  clearTimeout(details.waitTimer);
  details.waitTimer = setTimeout(drawNotice, 400, 'Waiting for the game…');
  details.object = null;
  details.open = {};
  details.problems.clear();
  resetWhy();
}

function objectHeading(object) {
  const remove = () => change('delete', () => ({id: object.id}));
  return h('.title', null,
    h('.crumbs', null, 'Heap', (object.outers ?? []).flatMap(outer => [h('span', null, '›'), objectLink(outer)])),
    h('.line', null, h('h3.clip', null, object.name), classLink(object.class, object.classKey),
      h('button.danger', {id: 'delete', onclick: remove}, 'Delete')));
}

// openPath opens a value at a page, or closes it if there is no offset.
function openPath(path, offset) {
  if (offset === undefined) delete details.open[path];
  else details.open[path] = offset;
  refreshDetails();
}

// rowItems returns the items of a row and of its open parts. Beside what the game
// sent, a row has its object's id, its depth, and in seen each slice element on its path.
function rowItems({rows: parts, ...row}) {
  const own = rowItem(row, Boolean(parts));
  if (!parts) return [own];
  const inside = part => ({...part, id: row.id, depth: row.depth + 1, asOf: row.asOf, container: row.path,
    seen: part.seen ? [...row.seen, part.seen] : row.seen});
  return [own, pager(own.key, row, row.depth + 1, offset => openPath(row.path, offset), 0), ...parts.map(inside).flatMap(rowItems)];
}

function rowItem(row, open) {
  const toggle = () => openPath(row.path, open ? undefined : 0);
  const name = () => {
    const element = rowName(twist(row.total > 0, open, toggle), row.name, row.flags, overrideTitles[row.override] ?? row.path);
    element.dataset.override = row.override ?? '';
    return element;
  };
  const problem = details.problems.get(row.path);
  return group(`${row.id} ${row.path}`, '.row', {depth: row.depth, data: {path: row.path}}, [
    item('name', [row.name, row.flags, row.total > 0, open, row.override], name),
    group('value', '.value', null, [
      ...editorItems(row),
      row.placeable && rowButton(row, 'place', 'Place an instance in', () => pickPrefab(row)),
      row.clearable && !row.locked && rowButton(row, 'nil', 'Clear', () => editRow(row, () => ({action: 'clear'}))),
      row.removable && rowButton(row, '−', 'Remove', () => removeRow(row)),
    ]),
    item('type', row.type, () => h('.type.clip', {title: row.type}, row.type)),
    row.override && overrideItem(row),
    problem && item('problem', problem.message, () => problemLine(row, problem)),
  ]);
}

function rowName(twister, name, flags, title) {
  return h('.name', null, twister, h('.words', null, h('span.clip', {title}, name), tags(flags)));
}

function rowButton(row, label, title, act) {
  const onclick = label === '+' ? act : once(act);
  return item(title, [row.seen, row.total, row.type], () => h('button.small', {title, ariaLabel: `${title} ${row.path}`, onclick}, label));
}

function removeRow(row) {
  editRow(row, () => ({action: 'remove', path: row.container, text: row.path.slice(row.container.length)}));
}

// setProblem shows at a row why its edit was refused, or with null ends that.
function setProblem(row, problem) {
  if (row.id !== details.object?.id) return;
  details.problems.set(row.path, problem);
  drawObject();
}

function problemLine(row, {message, insist}) {
  const dismiss = () => setProblem(row, null);
  const again = () => details.problems.get(row.path).insist();
  return h('.problem', null, h('span', null, message),
    insist && h('button.small', {onclick: again, title: 'Edit whatever is at this position now'}, 'edit this position anyway'),
    h('button.small', {onclick: dismiss, ariaLabel: 'Dismiss'}, '×'));
}
