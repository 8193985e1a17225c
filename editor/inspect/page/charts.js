// The charts of objects and of pauses.

const plot = {left: 40, right: 260, top: 6, bottom: 66};

function svg(tag, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// chart draws axes that hold values, and whatever marks makes with their scale.
function chart(values, format, firstLabel, lastLabel, marks) {
  const most = Math.max(...values, 2), unit = 10 ** Math.floor(Math.log10(most));
  const top = unit * [2, 4, 6, 8, 10].find(n => n * unit >= most);
  const y = value => plot.bottom - value / top * (plot.bottom - plot.top);
  return svg('svg', {viewBox: '0 0 260 82', role: 'img'},
    ...[0, top / 2, top].flatMap(value => [
      svg('line', {class: 'rule', x1: plot.left, x2: plot.right, y1: y(value), y2: y(value)}),
      svg('text', {x: plot.left - 5, y: y(value) + 3, 'text-anchor': 'end'}, value ? format(value) : '0')]),
    svg('text', {x: plot.left, y: 79}, firstLabel), svg('text', {x: plot.right, y: 79, 'text-anchor': 'end'}, lastLabel),
    ...marks(y));
}

function duration(nanoseconds) {
  const [unit, size] = [['s', 1e9], ['ms', 1e6], ['µs', 1e3]].find(([, size]) => nanoseconds >= size) ?? ['ns', 1];
  return `${Number((nanoseconds / size).toPrecision(3))} ${unit}`;
}

function drawObjects(samples) {
  const now = Date.parse(samples.at(-1).at), span = Math.max(now - Date.parse(samples[0].at), 1000);
  const x = sample => plot.right - (now - Date.parse(sample.at)) / span * (plot.right - plot.left);
  $('live').textContent = grouped(samples.at(-1).objects);
  $('live-chart').replaceChildren(chart(samples.map(s => s.peak), n => n.toLocaleString('en', {notation: 'compact'}),
    `${Math.round(span / 1000)} s ago`, 'now', y => {
      const points = samples.map(s => `${x(s)},${y(s.peak)}`).join(' ');
      return [svg('polygon', {class: 'area', points: `${x(samples[0])},${plot.bottom} ${points} ${plot.right},${plot.bottom}`}),
        svg('polyline', {class: 'trend', points})];
    }));
}

function describeCollection({cycle, step, confirm, suspects = 0, live, freed, error}) {
  const pauses = confirm ? `step ${duration(step)}, confirming ${counted(suspects, 'suspect')} ${duration(confirm)}` : duration(step);
  return `#${cycle}: ${pauses}, ${grouped(live)} live, ${grouped(freed)} freed${error ? '. ' + error : ''}`;
}

function drawPauses(collections, hasCollector) {
  const last = collections.at(-1);
  const nothing = hasCollector ? 'No collection yet.' : 'The inspector was given no collector.';
  Object.assign($('last-collection'), {textContent: last ? describeCollection(last) : nothing, className: last?.error ? 'bad' : 'dim'});
  $('pause-legend').hidden = !collections.some(c => c.confirm);
  reconcile($('pause-chart'), [last && item('chart', collections, () => pauseChart(collections))]);
}

// pauseChart gives each collection a bar for its longest step, and beside it one for any confirming pause.
function pauseChart(collections) {
  const fewest = 16;
  const column = (plot.right - plot.left) / Math.max(collections.length, fewest);
  const bars = y => collections.flatMap((c, i) => {
    const kinds = c.confirm ? ['step', 'confirm'] : ['step'];
    const left = plot.right - (collections.length - i - 0.25) * column;
    const width = column * 0.75 / kinds.length;
    return kinds.map((kind, k) => {
      const height = Math.max(plot.bottom - y(c[kind]), 1);
      return svg('rect', {class: kind, x: left + k * width, y: plot.bottom - height, width, height}, svg('title', {}, describeCollection(c)));
    });
  });
  const firstLabel = collections.length >= fewest ? '#' + collections[0].cycle : '';
  return chart(collections.flatMap(c => [c.step, c.confirm ?? 0]), duration, firstLabel, '#' + collections.at(-1).cycle, bars);
}
