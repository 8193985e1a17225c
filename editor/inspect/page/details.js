// The selected object's properties, and their editors.

const refreshDetails = live(async signal => {
  const show = (heading, rows) => {
    reconcile($('heading'), heading);
    reconcile($('rows'), rows);
    $('trace').disabled = heading.length === 0;
  };
  if (!state.selected) return show([], [notice('Choose an object to see and edit its properties.')]);
  let object;
  try {
    object = await call('details', {id: state.selected, open: state.openPaths}, signal);
  } catch (error) {
    if (error.status !== 410) throw error;
    resetWhy();
    return show([], [notice('This object is gone: it was deleted, destroyed or collected.')]);
  }
  const {rows = [], ...heading} = object;
  const items = rows.flatMap((row, i) => [
    ...(row.owner === rows[i - 1]?.owner ? [] : [{key: 'class ' + row.owner, build: () => h('.group', null, row.owner)}]),
    ...rowItems(object.id, row, 0)]);
  show([{key: 'heading', data: heading, build: () => objectHeading(object)}], items.length ? items : [notice('Its class has no properties.')]);
  if (state.reveal) revealIn(object.outers ?? []);
  state.reveal = false;
}, () => state.view === 'objects');

function objectHeading(object) {
  return h('.title', null,
    h('.crumbs', null, 'Heap', (object.outers ?? []).flatMap(outer => [h('span', null, '›'), objectLink(outer)])),
    h('.line', null, h('h3.clip', null, object.name), classLink(object.class),
      h('button.danger', {id: 'delete', onclick: () => change('delete', {id: object.id})}, 'Delete')));
}

// openPath opens a value at a page, or closes it if there is no offset.
function openPath(path, offset) {
  if (offset === undefined) delete state.openPaths[path];
  else state.openPaths[path] = offset;
  refreshDetails();
}

function rowItems(id, {rows, ...row}, depth, container) {
  const item = {key: `${id} ${row.path}`, data: [row, Boolean(rows)], build: () => rowElement(id, row, Boolean(rows), depth, container)};
  if (!rows) return [item];
  return [item, ...pager(item.key, row, depth + 1, offset => openPath(row.path, offset), 0),
    ...rows.flatMap(part => rowItems(id, part, depth + 1, row))];
}

function rowElement(id, row, open, depth, container) {
  const edit = async (action, more) => {
    Object.assign(element, {editing: false, version: null}); // a refused edit is put back too
    if (action === 'add') {
      state.openPaths[row.path] = row.kind === 'map' ? row.offset ?? 0 : Math.floor((row.total ?? 0) / pageSize) * pageSize;
      more = {...more, start: row.min > 0 ? row.min : row.max < 0 ? row.max : ''};
    }
    await change('edit', {id, path: row.path, action, ...more});
  };
  const button = (label, title, onclick) => !row.locked && h('button.small', {title, ariaLabel: `${title} ${row.path}`, onclick}, label);
  const element = h('.row', {depth},
    h('.name', null, twist(row.total > 0, open, () => openPath(row.path, open ? undefined : 0)),
      h('span.clip', {title: row.path}, row.name), tags(row.flags)),
    h('.value', null, editor(id, row, edit, button),
      row.clearable && button('nil', 'Clear', () => edit('clear')),
      row.removable && button('−', 'Remove', () => edit('remove', {path: container.path, text: row.path.slice(container.path.length)}))),
    h('.type.clip', {title: row.type}, row.type));
  element.dataset.path = row.path;
  for (const type of ['focusin', 'input', 'pointerdown']) {
    element.addEventListener(type, event => element.editing = event.target.matches('input:not([type=checkbox]), select'));
  }
  element.addEventListener('focusout', () => element.editing = false);
  element.onkeydown = event => {
    if (event.key !== 'Escape' || !event.target.matches('input[type=text]')) return;
    event.target.value = event.target.defaultValue;
    event.target.blur();
  };
  return element;
}

function editor(id, row, edit, button) {
  const shown = text => h('span.clip.dim', {title: text}, text);
  const set = text => edit('set', {text, quoted: row.kind === 'quoted'});
  const control = {ariaLabel: row.path, disabled: Boolean(row.locked), onchange: event => set(event.target.value)};
  switch (row.kind) {
    case 'bool':
      return [h('input', {...control, type: 'checkbox', checked: row.text === 'true', onchange: event => set(String(event.target.checked))})];
    case 'enum': case 'class':
      return [h('select', {...control, value: row.text},
        [...new Set([...row.choices ?? [], row.text])].map(value => h('option', {value}, value || 'nil')))];
    case 'reference':
      return [row.target ? objectLink(row.target) : shown('nil'), button('pick', 'Pick', () => pick(id, row))];
    case 'pointer':
      return [shown('nil'), button('new', 'Make', () => edit('add'))];
    case 'slice': case 'bytes':
      return [shown(row.text), h('span.dim', null, counted(row.total ?? 0, 'item')), button('+', 'Add to', () => edit('add'))];
    case 'map': {
      const add = () => edit('add', {text: key.value});
      const key = h('input.key', {type: 'text', placeholder: 'new key', ariaLabel: 'New key of ' + row.path, onkeydown: event => event.key === 'Enter' && add()});
      return [shown(counted(row.total ?? 0, 'key')), !row.locked && key, button('+', 'Add to', add)];
    }
    case 'array': case 'struct': case 'opaque':
      return [shown(row.text)];
  }
  if (row.locked) return [shown(row.text)];
  const box = h('input', {...control, type: 'text', defaultValue: row.text, spellcheck: false, autocomplete: 'off'});
  return ['int', 'uint', 'float'].includes(row.kind) ? withRange(box, row, control) : [box];
}

function rangeText({min, max}) {
  return min && max ? `${min}–${max}` : min ? `≥ ${min}` : max ? `≤ ${max}` : '';
}

// withRange adds a slider where JavaScript's numbers can hold the range exactly.
function withRange(box, row, control) {
  const {min, max} = row, label = rangeText(row) && h('span.dim', null, rangeText(row));
  if (!min || !max || Math.max(Math.abs(min), Math.abs(max)) > 1e9) return [box, label];
  const step = row.kind === 'float' ? 10 ** Math.floor(Math.log10((max - min) / 100)) : 1;
  box.classList.add('short');
  return [box, h('input', {...control, type: 'range', min, max, step, value: row.text, oninput: event => box.value = event.target.value}), label];
}
