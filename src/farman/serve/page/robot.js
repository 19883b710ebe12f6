// The robot's floor, seen from above: x runs right and y runs up. The server works out every pose; this only draws.

const START = { x_m: 0, y_m: 0, yaw_rad: 0 };
const MARGIN_PX = 48;
const LONGEST_PLAY_S = 4;

const secondsFor = ({ distance_m = 0, angle_rad = 0 }) => 0.35 + Math.abs(distance_m) * 0.3 + Math.abs(angle_rad) * 0.2;

export class Floor {
  #motions = [];
  #started = 0;
  #frame = 0;

  constructor(canvas) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    new ResizeObserver(() => this.#draw()).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#draw());
  }

  show(motions) {
    if (JSON.stringify(motions) === JSON.stringify(this.#motions)) return;
    this.#motions = motions;
    this.play();
  }

  play() {
    this.#started = matchMedia("(prefers-reduced-motion: reduce)").matches ? -Infinity : performance.now();
    this.#draw();
  }

  #draw() {
    const { canvas, pen } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    if (width <= 2 * MARGIN_PX) return;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.lineCap = pen.lineJoin = "round";
    const style = getComputedStyle(canvas);
    const colour = (name) => style.getPropertyValue(`--${name}`);
    const poses = [START, ...this.#motions.map(({ pose }) => pose)];
    const view = fit(poses, width, height);
    const { finished, pose } = this.#progress();

    drawGrid(pen, view, colour);
    drawPath(pen, poses.map(view.place), colour("faint"), 1.5, [2, 6]);
    drawPath(pen, [...poses.slice(0, finished + 1), pose].map(view.place), colour("accent"), 3.5, []);
    drawDisc(pen, view.place(START), 5, colour("card"), colour("accent"));
    this.#motions.slice(0, finished).forEach((motion, index) => {
      if (motion.step !== this.#motions[index + 1]?.step) drawNumber(pen, view, poses[index], motion, colour);
    });
    drawRobot(pen, view.place(pose), pose.yaw_rad, colour);

    const driving = finished < this.#motions.length;
    canvas.ariaBusy = driving;
    cancelAnimationFrame(this.#frame);
    if (driving) this.#frame = requestAnimationFrame(() => this.#draw());
  }

  // How many motions are over, and where the robot is in the next.
  #progress() {
    const total = this.#motions.reduce((sum, motion) => sum + secondsFor(motion), 0);
    let seconds = ((performance.now() - this.#started) / 1000) * Math.max(1, total / LONGEST_PLAY_S);
    let pose = START;
    for (const [finished, motion] of this.#motions.entries()) {
      if (seconds < secondsFor(motion)) {
        const share = (1 - Math.cos((Math.PI * seconds) / secondsFor(motion))) / 2;
        const between = (key) => pose[key] + (motion.pose[key] - pose[key]) * share;
        const yaw_rad = pose.yaw_rad + (motion.angle_rad ?? 0) * share;
        return { finished, pose: { x_m: between("x_m"), y_m: between("y_m"), yaw_rad } };
      }
      seconds -= secondsFor(motion);
      pose = motion.pose;
    }
    return { finished: this.#motions.length, pose };
  }
}

function fit(poses, width, height) {
  const extent = (key) => {
    const [low, high] = [Math.min, Math.max].map((pick) => pick(...poses.map((pose) => pose[key])));
    return [(low + high) / 2, Math.max(high - low, 1.2)];
  };
  const [[middleX, spanX], [middleY, spanY]] = [extent("x_m"), extent("y_m")];
  const scale = Math.min((width - 2 * MARGIN_PX) / spanX, (height - 2 * MARGIN_PX) / spanY);
  const place = ({ x_m, y_m }) => [width / 2 + (x_m - middleX) * scale, height / 2 - (y_m - middleY) * scale];
  return { width, height, scale, place };
}

function drawPath(pen, points, colour, width, dashes) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width });
  pen.setLineDash(dashes);
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
  pen.stroke();
}

function drawDisc(pen, [x, y], radius, fill, edge) {
  Object.assign(pen, { fillStyle: fill, strokeStyle: edge, lineWidth: 2 });
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
  pen.stroke();
}

function drawGrid(pen, { width, height, scale, place }, colour) {
  const metres = [0.5, 1, 2, 5].find((size) => size * scale >= 32) ?? 10 ** Math.ceil(Math.log10(32 / scale));
  const cell = metres * scale;
  const [originX, originY] = place(START);
  for (let x = originX % cell; x < width; x += cell) drawPath(pen, [[x, 0], [x, height]], colour("line"), 1, []);
  for (let y = originY % cell; y < height; y += cell) drawPath(pen, [[0, y], [width, y]], colour("line"), 1, []);
  Object.assign(pen, { fillStyle: colour("faint"), font: "12px system-ui, sans-serif" });
  pen.fillText(`1 square = ${metres} m`, 10, height - 10);
}

// A move's number stands halfway along it, and a turn's behind the spot where it is made.
function drawNumber(pen, { place }, from, { step, action, pose }, colour) {
  const [[fromX, fromY], [toX, toY]] = [place(from), place(pose)];
  const crowded = action === "turn" || Math.hypot(toX - fromX, toY - fromY) < 70;
  const [away, angle] = [crowded ? 32 : 0, pose.yaw_rad + (action === "turn" ? Math.PI : Math.PI / 2)];
  const at = [(fromX + toX) / 2 + away * Math.cos(angle), (fromY + toY) / 2 - away * Math.sin(angle)];
  drawDisc(pen, at, 10, colour("accent"), colour("page"));
  Object.assign(pen, { fillStyle: colour("card"), font: "bold 12px system-ui, sans-serif", textAlign: "center" });
  pen.fillText(step + 1, at[0], at[1] + 4);
}

function drawRobot(pen, [x, y], yaw, colour) {
  pen.translate(x, y);
  pen.rotate(-yaw);
  for (const side of [-15, 15]) drawPath(pen, [[-6, side], [6, side]], colour("ink"), 6, []);
  drawDisc(pen, [0, 0], 14, colour("card"), colour("ink"));
  drawPath(pen, [[-1, -6], [6, 0], [-1, 6]], colour("accent"), 3.5, []);
}
