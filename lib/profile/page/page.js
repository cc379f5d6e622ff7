'use strict';
// Names come from the user's tree, so they reach the page only as textContent or canvas text.

const STEPS = {
  scan: ['#8e6bc9', 'scan'], survey: ['#8e6bc9', 'survey'], unit: ['#3572c6', 'read a unit'],
  spill: ['#e9a23b', 'spill'], forced_spill: ['#d9622b', 'spill for memory'],
  wait: ['#d1435b', 'wait for memory'], steal: ['#777777', 'steal'], reduce: ['#2fa37a', 'reduce'],
  compress: ['#b5599b', 'compress'], write: ['#36a9c9', 'write'], serial: ['#5b6575', 'coordinator alone'],
  phase: ['#9aa5b540', 'phase'],
};
const LEFT = 96, AXIS = 22, CHART = 84, GAP = 14, TABLE_ROWS = 12;
const LANES_TOP = AXIS + 2 * (CHART + GAP);

const byId = id => document.getElementById(id);
const runs = JSON.parse(byId('data').textContent);
const canvas = byId('timeline');
let run, lanes, laneHeight, view, dragged = null;

function add(parent, tag, text) {
  const child = parent.appendChild(document.createElement(tag));
  if (text !== undefined) child.textContent = text;
  return child;
}

const short = number => Number(number.toPrecision(3)).toLocaleString('en');
const timeText = us => us >= 1e6 ? `${short(us / 1e6)} s` : us >= 1e3 ? `${short(us / 1e3)} ms` : `${short(us)} \u00b5s`;
const sizeText = bytes => bytes >= 2 ** 20 ? `${short(bytes / 2 ** 20)} MB` : `${short(bytes / 1024)} kB`;
const colourOf = name => getComputedStyle(document.body).getPropertyValue(name);
const stepOf = span => STEPS[span.step] || ['#777777', span.step];
const plotWidth = () => canvas.clientWidth - LEFT;
const xOf = time => LEFT + (time - view.from) / (view.to - view.from) * view.width;
const timeOf = x => view.from + (x - LEFT) / view.width * (view.to - view.from);

// 1, 2 or 5 times a power of ten, and at least `least`.
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find(factor => factor * power >= least);
}

// The index of the first span of a lane that ends after `time`.
function firstAfter(spans, time) {
  let low = 0, high = spans.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (spans[middle].start + spans[middle].wall < time) low = middle + 1; else high = middle;
  }
  return low;
}

function label(pen, text, x, y, align, colour = '--faint') {
  pen.fillStyle = colourOf(colour);
  pen.textAlign = align;
  pen.fillText(text, x, y);
}

function drawAxis(pen, height) {
  const step = roundStep((view.to - view.from) / view.width * 90);
  const [unit, name] = view.to >= 1e6 ? [1e6, 's'] : [1e3, 'ms'];
  const decimals = Math.max(0, Math.ceil(-Math.log10(step / unit)));
  for (let time = Math.ceil(view.from / step) * step; time <= view.to; time += step) {
    pen.fillStyle = colourOf('--line');
    pen.fillRect(Math.round(xOf(time)), AXIS - 4, 1, height);
    if (xOf(time) < LEFT + view.width - 30)
      label(pen, `${(time / unit).toFixed(decimals)} ${name}`, xOf(time), 8, 'center');
  }
}

function drawChart(pen, points, top, title, unit, colour) {
  const most = points.reduce((most, point) => Math.max(most, point[1]), 1);
  label(pen, title, 0, top + CHART / 2, 'left', '--ink');
  label(pen, sizeText(most) + unit, LEFT - 8, top + 6, 'right');
  label(pen, '0', LEFT - 8, top + CHART - 6, 'right');
  if (!points.length) return;
  pen.save();
  pen.beginPath();
  pen.rect(LEFT, top - 1, view.width, CHART + 2);
  pen.clip();
  pen.beginPath();
  for (const [time, value] of points) pen.lineTo(xOf(time), top + CHART * (1 - value / most));
  pen.strokeStyle = colour;
  pen.lineWidth = 1.5;
  pen.stroke();
  pen.lineTo(xOf(points[points.length - 1][0]), top + CHART);
  pen.lineTo(xOf(points[0][0]), top + CHART);
  pen.fillStyle = colour + '30';
  pen.fill();
  pen.restore();
}

// Spans narrower than a few pixels are averaged by column, and like columns are drawn as one.
function drawLane(pen, spans, top, height) {
  const columns = new Map();
  for (let i = firstAfter(spans, view.from); i < spans.length && spans[i].start < view.to; i++) {
    const span = spans[i];
    const from = Math.max(xOf(span.start), LEFT);
    const to = Math.min(xOf(span.start + span.wall), LEFT + view.width);
    const share = span.step === 'wait' || span.step === 'phase' ? 1 : Math.min(span.cpu / span.wall || 0, 1);
    if (to - from >= 3) {
      drawBar(pen, span, from, to - from - 0.5, top, height, share);
      continue;
    }
    for (let x = Math.floor(from); x < to; x++) {
      const part = Math.min(to, x + 1) - Math.max(from, x);
      const column = columns.get(x) || { span, largest: 0, share: 0 };
      if (part > column.largest) Object.assign(column, { span, largest: part });
      column.share += part * share;
      columns.set(x, column);
    }
  }
  const lookOf = column => column && `${column.span.step} ${Math.round(column.share * height)}`;
  let width = 1;
  for (const [x, column] of columns) {
    if (lookOf(columns.get(x + 1)) === lookOf(column)) {
      width++;
    } else {
      drawBar(pen, column.span, x + 1 - width, width, top, height, column.share);
      width = 1;
    }
  }
}

function drawBar(pen, span, x, width, top, height, share) {
  const filled = Math.max(height * share, 1);
  pen.fillStyle = stepOf(span)[0];
  pen.globalAlpha = 0.15;
  pen.fillRect(x, top, width, height);
  pen.globalAlpha = span.step === 'wait' ? 0.45 : 1;
  pen.fillRect(x, top + height - filled, width, filled);
  pen.globalAlpha = 1;
  if (span.step === 'phase' && pen.measureText(span.name).width + 6 < width)
    label(pen, span.name, x + width / 2, top + height / 2, 'center', '--ink');
}

const laneTop = lane => LANES_TOP + (lane ? 28 + (lane - 1) * laneHeight : 0);

function draw() {
  const height = laneTop(run.lanes), scale = window.devicePixelRatio;
  view.width = plotWidth();
  canvas.style.height = `${height}px`;
  canvas.width = canvas.clientWidth * scale;
  canvas.height = height * scale;
  const pen = canvas.getContext('2d');
  pen.scale(scale, scale);
  pen.font = '11px system-ui, sans-serif';
  pen.textBaseline = 'middle';
  drawAxis(pen, height);
  drawChart(pen, run.rate, AXIS, 'Input rate', '/s', '#3572c6');
  drawChart(pen, run.memory, AXIS + CHART + GAP, 'Memory', '', '#2fa37a');
  lanes.forEach((spans, lane) => {
    const height = lane ? laneHeight - (laneHeight > 14 ? 4 : 1) : 24;
    if (laneHeight >= 11 || lane % 8 === 0)
      label(pen, lane ? `worker ${lane}` : 'coordinator', 0, laneTop(lane) + height / 2, 'left', '--ink');
    drawLane(pen, spans, laneTop(lane), height);
  });
}

function zoom(from, to) {
  const width = Math.min(Math.max(to - from, 10), run.wall);
  from = Math.min(Math.max(from, 0), run.wall - width);
  view = { from, to: from + width };
  draw();
}

function describe(span) {
  const lines = [span.name, `${stepOf(span)[1]}: ${timeText(span.wall)}, ` +
    `${Math.round(100 * span.cpu / span.wall || 0)}% on a CPU, from ${timeText(span.start)}`];
  if (span.step === 'unit') {
    lines.push(`${sizeText(span.bytes)}, ${span.functions} functions, ${span.lines} lines`);
    lines.push(['read', 'parse', 'solve', 'fold'].map((name, i) => `${name} ${timeText(span.steps[i])}`).join(', ') +
      `, shared ${timeText(span.wall - span.own)}`);
  }
  return lines.join('\n').trim();
}

function textAt(x, y) {
  const time = timeOf(x);
  if (x < LEFT) return '';
  if (y < LANES_TOP) {
    const valueIn = points => (points.find(point => point[0] >= time) || [0, 0])[1];
    return `${timeText(time)}: ${sizeText(valueIn(run.rate))}/s, ${sizeText(valueIn(run.memory))} of memory`;
  }
  const spans = lanes[y < laneTop(1) ? 0 : 1 + Math.floor((y - laneTop(1)) / laneHeight)] || [];
  const span = spans[firstAfter(spans, time)];
  return span && xOf(span.start) <= x + 2 ? describe(span) : '';
}

function showTip(event) {
  const tip = byId('tip');
  tip.textContent = textAt(event.offsetX, event.offsetY);
  tip.hidden = !tip.textContent;
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, window.innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${Math.min(event.clientY + 16, window.innerHeight - tip.offsetHeight)}px`;
}

// The leading directories that all the names have.
function commonLength(names) {
  let common = names.length ? names[0].slice(0, names[0].lastIndexOf('/') + 1) : '';
  for (const name of names)
    while (!name.startsWith(common)) common = common.slice(0, common.slice(0, -1).lastIndexOf('/') + 1);
  return common.length;
}

function fillTable(table, titles, items, skipped, cellsOf) {
  const slowest = items.sort((a, b) => b.own - a.own).slice(0, TABLE_ROWS);
  table.replaceChildren();
  const head = add(table, 'tr');
  titles.forEach(title => add(head, 'th', title));
  return slowest.map(item => {
    const row = add(table, 'tr'), name = item.name.slice(skipped) || './';
    const cell = add(row, 'td', name.length > 62 ? `\u2026${name.slice(-61)}` : name);
    cell.title = item.name;
    cell.style.setProperty('--share', `${100 * item.own / slowest[0].own}%`);
    [timeText(item.own), ...cellsOf(item)].forEach(text => add(row, 'td', text));
    return [row, item];
  });
}

function fillTables(units) {
  const skipped = commonLength(units.map(unit => unit.name)), directories = new Map();
  for (const unit of units) {
    const name = unit.name.slice(0, unit.name.lastIndexOf('/') + 1);
    const sum = directories.get(name) || { name, own: 0, bytes: 0, files: 0 };
    directories.set(name, { name, own: sum.own + unit.own, bytes: sum.bytes + unit.bytes, files: sum.files + 1 });
  }
  fillTable(byId('directories'), ['Directory', 'Time', 'Size', 'Files'], [...directories.values()], skipped,
    sum => [sizeText(sum.bytes), sum.files.toLocaleString('en')]);
  const rows = fillTable(byId('files'), ['File', 'Time', 'Size', 'Functions'], units, skipped,
    unit => [sizeText(unit.bytes), unit.functions.toLocaleString('en')]);
  for (const [row, unit] of rows) {
    row.onclick = () => {
      zoom(unit.start - 2 * unit.wall, unit.start + 3 * unit.wall);
      canvas.scrollIntoView({ block: 'nearest' });
    };
  }
}

function fillHead(spans) {
  byId('command').textContent = `${run.host}$ ${run.command}`;
  for (const id of ['facts', 'diagnosis', 'legend']) byId(id).replaceChildren();
  for (const [name, value] of run.facts) {
    const card = add(byId('facts'), 'div');
    add(card, 'dt', name);
    add(card, 'dd', value);
  }
  for (const line of run.diagnosis.trim().split('\n')) add(byId('diagnosis'), 'li', line);
  const seen = new Set(spans.map(span => span.step));
  for (const step of Object.keys(STEPS).filter(step => seen.has(step) && step !== 'phase')) {
    const entry = add(byId('legend'), 'span');
    add(entry, 'i').style.background = STEPS[step][0];
    entry.append(STEPS[step][1]);
  }
}

function show(index) {
  run = runs[index];
  const spans = run.spans.map(([lane, step, start, wall, cpu, name, own, bytes, functions, lines, ...steps]) =>
    ({ lane, step, start, wall, cpu, name, own, bytes, functions, lines, steps }));
  lanes = Array.from({ length: run.lanes }, () => []);
  for (const span of spans) lanes[span.lane].push(span);
  for (const lane of lanes) lane.sort((a, b) => a.start - b.start);
  laneHeight = Math.max(5, Math.min(48, Math.floor(640 / run.lanes)));
  fillHead(spans);
  fillTables(spans.filter(span => span.step === 'unit'));
  zoom(0, run.wall);
}

canvas.onpointerdown = event => {
  dragged = { from: event.offsetX, to: event.offsetX };
  canvas.setPointerCapture(event.pointerId);
};
canvas.onpointermove = event => {
  if (dragged) {
    const box = canvas.getBoundingClientRect();
    dragged.to = event.offsetX;
    Object.assign(byId('band').style, {
      left: `${box.left + Math.min(dragged.from, dragged.to)}px`, top: `${box.top}px`,
      width: `${Math.abs(dragged.to - dragged.from)}px`, height: `${box.height}px`,
    });
  }
  showTip(event);
};
canvas.onpointerup = () => {
  const ends = dragged ? [dragged.from, dragged.to].sort((a, b) => a - b) : [0, 0];
  dragged = null;
  byId('band').style.width = 0;
  if (ends[1] - ends[0] > 4) zoom(timeOf(ends[0]), timeOf(ends[1]));
};
canvas.onpointerleave = () => { byId('tip').hidden = true; };
canvas.onwheel = event => {
  const time = timeOf(event.offsetX), factor = Math.exp(event.deltaY / 300);
  const shift = timeOf(LEFT + event.deltaX) - view.from;
  if (event.ctrlKey) zoom(time - (time - view.from) * factor, time + (view.to - time) * factor);
  else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) zoom(view.from + shift, view.to + shift);
  else return;
  event.preventDefault();
};
canvas.ondblclick = byId('reset').onclick = () => zoom(0, run.wall);
window.onresize = draw;
runs.forEach(each => add(byId('run'), 'option', each.name));
byId('run').onchange = event => show(event.target.selectedIndex);
show(0);
