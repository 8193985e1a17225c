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

function drawPauses(collections, hasCollector) {
  const last = collections.at(-1), width = (plot.right - plot.left) / Math.max(collections.length, 16);
  const describe = c => `#${c.cycle}: ${duration(c.pause)}, ${grouped(c.live)} live, ${grouped(c.freed)} freed${c.error ? '. ' + c.error : ''}`;
  $('last-collection').textContent = last ? describe(last) : hasCollector ? 'No collection yet.' : 'The inspector was given no collector.';
  $('last-collection').className = last?.error ? 'bad' : 'dim';
  reconcile($('pause-chart'), !last ? [] : [{key: 'chart', data: collections, build: () =>
    chart(collections.map(c => c.pause), duration, collections.length >= 16 ? '#' + collections[0].cycle : '', '#' + last.cycle,
      y => collections.map((c, i) => {
        const height = Math.max(plot.bottom - y(c.pause), 1), x = plot.right - (collections.length - i - 0.25) * width;
        return svg('rect', {x, y: plot.bottom - height, width: width * 0.75, height}, svg('title', {}, describe(c)));
      }))}]);
}
