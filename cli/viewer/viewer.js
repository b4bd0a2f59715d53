const LOOPS_PER_SECOND = 22.4, DECISION_LOOPS = 8, FIGHT_VIEW = 46;
const OURS = "#58a6ff", THEIRS = "#ff7b6b", GOLD = "#e3b341", GREEN = "#56d364", GREY = "#93a0b2";
const ENGINES = { sim: "the practice engine", sc2: "StarCraft II", ladder: "a ladder" };
const $ = id => document.getElementById(id);

const bytes = Uint8Array.from(atob($("game").textContent), letter => letter.charCodeAt(0));
const game = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
const { about, ground, timeline, types } = game;
const lastLoop = Math.max(about.loops, 1);
const state = { loop: 0, playing: false, group: null, camera: null };

/** A table's columns, as a list of rows. */
function rowsOf(table) {
  const names = Object.keys(table);
  return table[names[0]].map((_, index) => Object.fromEntries(names.map(name => [name, table[name][index]])));
}

/** Rows by their loop, and a way to find the last of those loops that is not after a given one. */
function byLoop(table) {
  const rows = Map.groupBy(rowsOf(table), row => row.loop), loops = [...rows.keys()].sort((a, b) => a - b);
  return loop => {
    const index = loops.findLastIndex(one => one <= loop);
    return [index, index + 1].map(at => ({ loop: loops[at], rows: rows.get(loops[at]) ?? [] }));
  };
}

const tracksAt = byLoop(game.tracks), decisionsAt = byLoop(game.decisions), resources = rowsOf(game.resources);
const fights = rowsOf(game.fights).filter(fight => fight.killed + fight.lost > 0);

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function clock(loop) {
  const seconds = Math.floor(loop / LOOPS_PER_SECOND);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** Clears a canvas, at the resolution of the screen. */
function prepared(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas, pen = canvas.getContext("2d");
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  pen.scale(devicePixelRatio, devicePixelRatio);
  return [pen, width, height];
}

// The map

const cells = ground.flatMap((row, y) => row.flatMap((height, x) => height ? [{ x, y, height }] : []));
const span = name => cells.reduce(([low, high], cell) => [Math.min(low, cell[name]), Math.max(high, cell[name])], [999, 0]);
const [[left, right], [bottom, top], [lowest, highest]] = ["x", "y", "height"].map(span);
const wholeMap = { x: (left + right + 1) / 2, y: (bottom + top + 1) / 2, across: right - left + 8, up: top - bottom + 8 };
const terrain = new OffscreenCanvas(ground[0].length, ground.length), brush = terrain.getContext("2d");
for (const { x, y, height } of cells) {
  brush.fillStyle = `hsl(215 17% ${15 + 15 * (height - lowest) / Math.max(highest - lowest, 1)}%)`;
  brush.fillRect(x, y, 1, 1);
}

function projection() {
  const camera = state.camera ?? wholeMap, { clientWidth: width, clientHeight: height } = $("map");
  const scale = Math.min(width / camera.across, height / camera.up);
  return { camera, scale, x0: width / 2 - camera.x * scale, y0: height / 2 + camera.y * scale };
}

/** Between two samples, each unit that is in both is moved part of the way. */
function unitsNow() {
  const [before, after] = tracksAt(state.loop), next = new Map(after.rows.map(unit => [unit.tag, unit]));
  const share = (state.loop - before.loop) / (after.loop - before.loop);
  return before.rows.map(unit => {
    const later = next.get(unit.tag);
    return later ? { ...unit, x: unit.x + (later.x - unit.x) * share, y: unit.y + (later.y - unit.y) * share } : unit;
  });
}

function groupsNow() {
  const [{ loop, rows }] = decisionsAt(state.loop);
  return state.loop - loop <= 2 * DECISION_LOOPS ? rows : [];
}

/** The group that is most like the one that was picked; or else the largest. */
function selected(groups) {
  const { type, x, y } = state.group ?? {}, alike = groups.filter(group => group.type === type);
  const unlikeness = group => alike.length ? Math.hypot(group.x - x, group.y - y) : -group.count;
  return (alike.length ? alike : groups).toSorted((a, b) => unlikeness(a) - unlikeness(b))[0];
}

function circle(pen, x, y, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

function drawUnit(pen, unit, scale, isSelected) {
  const { size: [width], radius, flying, worker } = types[unit.type], { x, y } = unit, shown = Math.max(radius, 2 / scale);
  pen.fillStyle = pen.strokeStyle = unit.side ? THEIRS : OURS;
  pen.globalAlpha = width ? 0.25 : (worker ? 0.55 : 1) * (0.4 + 0.006 * unit.health);
  pen.beginPath();
  if (width) pen.rect(x - width / 2 + 0.1, y - width / 2 + 0.1, width - 0.2, width - 0.2);
  else if (flying) for (const turn of [0, 1, 2]) pen.lineTo(x + 1.3 * shown * Math.sin(turn * 2.094), y + 1.3 * shown * Math.cos(turn * 2.094));
  else circle(pen, x, y, shown);
  pen.closePath();
  pen.fill();
  pen.globalAlpha = width ? 0.7 : 1;
  if (isSelected) pen.strokeStyle = "white";
  if (width || isSelected) pen.stroke();
}

function drawMap(groups, chosen) {
  const [pen] = prepared($("map")), { scale, x0, y0 } = projection(), units = unitsNow();
  pen.save();
  pen.transform(scale, 0, 0, -scale, x0, y0);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(terrain, 0, 0);
  pen.lineWidth = 1.2 / scale;
  for (const { type, x, y } of resources) {
    const [width, height] = types[type].size;
    pen.fillStyle = types[type].geyser ? "#2f7d4a" : "#3d8f9b";
    pen.fillRect(x - width / 2 + 0.1, y - height / 2 + 0.1, width - 0.2, height - 0.2);
  }
  pen.strokeStyle = `${GOLD}70`;
  for (const [x, y] of game.points) { circle(pen, x, y, 3.4); pen.stroke(); }
  const layer = unit => types[unit.type].flying - !!types[unit.type].size[0];
  for (const unit of units.toSorted((a, b) => layer(a) - layer(b))) {
    const isMember = !unit.side && types[unit.type].base === chosen?.type && Math.hypot(unit.x - chosen.x, unit.y - chosen.y) < 14;
    drawUnit(pen, unit, scale, isMember);
  }
  pen.restore();
  pen.font = "12px system-ui";
  pen.textAlign = "center";
  pen.fillStyle = GREY;
  for (const unit of units.filter(one => types[one.type].size[0] * scale > 40)) {
    pen.fillText(types[unit.type].name, x0 + unit.x * scale, y0 - unit.y * scale + 4, types[unit.type].size[0] * scale - 6);
  }
  if (chosen) {
    const label = [`${types[chosen.type].name}: ${game.actions[chosen.action]}`, x0 + chosen.x * scale, y0 - (chosen.y + 3) * scale - 6];
    Object.assign(pen, { font: "600 13px system-ui", lineWidth: 4, lineJoin: "round", strokeStyle: "#080b10", fillStyle: "white" });
    pen.strokeText(...label);
    pen.fillText(...label);
  }
}

// The panels

let shownDecision;
function drawDecision(groups, chosen) {
  if (shownDecision === (chosen ?? null)) return;
  shownDecision = chosen ?? null;
  $("groups").replaceChildren(...groups.map(group => {
    const button = element("button", `${group.count} ${types[group.type].name}`);
    button.ariaPressed = group === chosen;
    button.onpointerdown = button.onclick = () => change({ group });
    return button;
  }));
  if (!chosen) return $("groups").append("No group is in contact."), $("values").replaceChildren();
  const legal = chosen.scores.filter(score => score !== null), low = Math.min(...legal), high = Math.max(...legal);
  $("values").replaceChildren(...game.actions.flatMap((name, action) => {
    const score = chosen.scores[action], taken = action === chosen.action ? " taken" : "", bar = element("div", "", `bar${taken}`);
    bar.style.width = `${score === null ? 0 : 4 + 96 * (score - low) / (high - low || 1)}%`;
    const figure = score === null ? (legal.length ? "not legal" : "") : score.toFixed(3);
    return [element("span", name, taken), bar, element("span", figure, `figure${taken}`)];
  }));
}

const whole = value => Math.round(value).toLocaleString("en");
const charts = [
  { title: "Chance of winning", table: game.chances, lines: [["chance", "", GREEN]], most: 1, word: share => `${Math.round(100 * share)}%` },
  { title: "Economy", lines: [["workers", "workers", GREEN], ["supply", "supply", OURS], ["cap", "limit", GREY]] },
  { title: "Unspent", lines: [["minerals", "minerals", OURS], ["gas", "gas", GREEN]] },
  { title: "Army", lines: [["army", "ours", OURS], ["enemy_army", "theirs, seen", THEIRS]] },
  { title: "Trade", lines: [["killed", "killed", OURS], ["lost", "lost", THEIRS]] },
].map(chart => ({ table: timeline, word: whole, ...chart })).filter(({ table }) => table.loop.length).map(chart => {
  const { title, table, lines } = chart;
  const legend = element("div", "", "legend"), canvas = element("canvas"), labels = lines.map(() => element("span"));
  legend.append(element("h2", title), ...labels);
  canvas.onclick = event => change({ loop: event.offsetX / canvas.clientWidth * lastLoop });
  $("charts").append(legend, canvas);
  return { canvas, labels, most: lines.flatMap(([column]) => table[column]).reduce((a, b) => Math.max(a, b), 1), ...chart };
});

function drawChart({ table, lines, canvas, labels, most, word }) {
  const [pen, width, height] = prepared(canvas), now = Math.max(table.loop.findLastIndex(loop => loop <= state.loop), 0);
  pen.fillStyle = "#ffffff0d";
  for (const fight of fights) pen.fillRect(fight.first_loop / lastLoop * width, 0, (fight.last_loop - fight.first_loop) / lastLoop * width + 1, height);
  pen.fillStyle = "#ffffff30";
  if (table === game.chances) pen.fillRect(0, height / 2, width, 1);
  lines.forEach(([column, name, colour], index) => {
    pen.beginPath();
    table.loop.forEach((loop, at) => pen.lineTo(loop / lastLoop * width, height - 1 - table[column][at] / most * (height - 3)));
    Object.assign(pen, { strokeStyle: colour, lineWidth: 1.5 }).stroke();
    labels[index].textContent = `${name} ${word(table[column][now] ?? 0)}`;
    labels[index].style.color = colour;
  });
  pen.fillStyle = "white";
  pen.fillRect(state.loop / lastLoop * (width - 1), 0, 1, height);
}

/** To where our groups stood in it, which need not be where it began. */
function jumpTo(fight) {
  const rows = game.decisions.fight.flatMap((number, index) => number === fight.fight ? [index] : []);
  const middle = axis => rows.length ? rows.map(index => game.decisions[axis][index]).sort((a, b) => a - b)[rows.length >> 1] : fight[axis];
  change({ loop: fight.first_loop, group: null, camera: { x: middle("x"), y: middle("y"), across: FIGHT_VIEW, up: FIGHT_VIEW } });
}

const fightButtons = fights.map(fight => {
  const button = element("button"), seconds = Math.ceil((fight.last_loop - fight.first_loop) / LOOPS_PER_SECOND);
  button.append(element("span", clock(fight.first_loop)), element("span", `${seconds} s`));
  button.append(element("span", `killed ${fight.killed}`, "ours"), element("span", `lost ${fight.lost}`, "theirs"));
  button.onclick = () => jumpTo(fight);
  return button;
});

function change(changes) {
  Object.assign(state, changes);
  state.loop = Math.min(Math.max(state.loop, 0), lastLoop);
  const groups = groupsNow(), chosen = selected(groups);
  if (chosen && chosen.type === state.group?.type) state.group = chosen;
  drawMap(groups, chosen);
  drawDecision(groups, chosen);
  charts.forEach(drawChart);
  fights.forEach((fight, index) => fightButtons[index].ariaPressed = fight.first_loop <= state.loop && state.loop <= fight.last_loop);
  $("time").value = state.loop;
  $("clock").value = `${clock(state.loop)} / ${clock(lastLoop)}`;
  $("play").textContent = state.playing ? "Pause" : "Play";
}

// The controls

const toggle = () => change({ playing: !state.playing, loop: state.loop >= lastLoop ? 0 : state.loop });
const skip = loops => () => change({ loop: state.loop + loops });
const gear = step => () => $("speed").selectedIndex = Math.min(Math.max($("speed").selectedIndex + step, 0), $("speed").length - 1);
const visit = find => () => { const fight = find(); if (fight) jumpTo(fight); };
const keys = {
  " ": toggle, arrowleft: skip(-112), arrowright: skip(112), ",": skip(-DECISION_LOOPS), ".": skip(DECISION_LOOPS),
  arrowup: gear(1), arrowdown: gear(-1), home: skip(-Infinity), end: skip(Infinity), escape: () => change({ camera: null }),
  n: visit(() => fights.find(fight => fight.first_loop > state.loop)),
  p: visit(() => fights.findLast(fight => fight.first_loop < state.loop - 24)),
};
onkeydown = event => {
  const act = keys[event.key.toLowerCase()];
  if (act && !(event.ctrlKey || event.metaKey || event.altKey)) { event.preventDefault(); act(); }
};
$("play").onclick = toggle;
$("whole").onclick = keys.escape;
$("time").oninput = () => change({ loop: Number($("time").value) });
onresize = () => change({});

function pointedAt(event) {
  const { scale, x0, y0 } = projection();
  return { x: (event.offsetX - x0) / scale, y: (y0 - event.offsetY) / scale };
}
const nearest = (things, { x, y }) => things.toSorted((a, b) => Math.hypot(a.x - x, a.y - y) - Math.hypot(b.x - x, b.y - y))[0];
$("map").onclick = event => {
  const unit = nearest(unitsNow().filter(one => !one.side), pointedAt(event));
  if (unit) change({ group: { type: types[unit.type].base, x: unit.x, y: unit.y } });
};
$("map").onpointermove = event => {
  const { camera, scale } = projection(), at = pointedAt(event), unit = nearest(unitsNow(), at);
  $("map").title = unit && Math.hypot(unit.x - at.x, unit.y - at.y) < 2 ? `${types[unit.type].name}, ${unit.health}%` : "";
  if (event.buttons) change({ camera: { ...camera, x: camera.x - event.movementX / scale, y: camera.y + event.movementY / scale } });
};
$("map").onwheel = event => {
  event.preventDefault();
  const { camera } = projection(), at = pointedAt(event), zoom = Math.min(Math.max(Math.exp(event.deltaY / 600), 15 / camera.up), 300 / camera.up);
  change({ camera: { x: at.x + (camera.x - at.x) * zoom, y: at.y + (camera.y - at.y) * zoom, across: camera.across * zoom, up: camera.up * zoom } });
};

let lastFrame = 0;
function tick(now) {
  const loop = state.loop + Math.min(now - lastFrame, 200) / 1000 * LOOPS_PER_SECOND * $("speed").value;
  if (state.playing) change({ loop, playing: loop < lastLoop });
  lastFrame = now;
  requestAnimationFrame(tick);
}

document.title = $("title").textContent = `${about.result} as ${about.race} against ${about.opponent_name || about.opponent} (${about.enemy_race})`;
$("about").textContent = `${about.map}, on ${ENGINES[about.engine] ?? about.engine} · plan ${about.plan} · model ${about.model} · ${about.errors} errors · ${about.started}`;
for (const option of $("speed").options) [option.value, option.textContent] = [option.value, `${option.value}×`];
$("time").max = lastLoop;
$("fights").append(...fightButtons.length ? fightButtons : [game.tracks.loop.length ? "Nothing died." : "This game's units and fights were dropped to save space."]);
change({});
requestAnimationFrame(tick);
