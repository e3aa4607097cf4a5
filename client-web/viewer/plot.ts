import { find, setText } from "./dom.js";

export interface PlotStyle {
  color: string;
  /** The seconds shown. */
  span: number;
  /** The top of the scale, until a value exceeds it. */
  top: number;
  /** A bar for each sample, instead of a filled line. */
  bars?: boolean;
  caption(values: number[]): string;
}

const HEADROOM = 1.15;

/** The last few seconds of one measure. */
export class Plot {
  private readonly samples: { time: number; value: number }[] = [];
  private readonly canvas: HTMLCanvasElement;
  private readonly caption: HTMLElement;

  constructor(
    figure: string,
    private readonly style: PlotStyle,
  ) {
    this.canvas = find(`${figure} canvas`);
    this.caption = find(`${figure} output`);
  }

  add(time: number, value: number): void {
    const { samples } = this;
    samples.push({ time, value });
    while (samples.length > 2 && time - samples[1].time > this.style.span) samples.shift();
  }

  draw(): void {
    const { canvas, samples, style } = this;
    if (samples.length === 0 || canvas.clientWidth === 0) return;
    const values = samples.map(({ value }) => value);
    setText(this.caption, style.caption(values));

    const width = (canvas.width = canvas.clientWidth * devicePixelRatio);
    const height = (canvas.height = canvas.clientHeight * devicePixelRatio);
    const top = Math.max(style.top, ...values) * HEADROOM;
    const end = samples.at(-1)!.time;
    const points = samples.map(({ time, value }) => ({
      x: width * (1 - (end - time) / style.span),
      y: height * (1 - value / top),
    }));

    const pen = canvas.getContext("2d")!;
    pen.strokeStyle = style.color;
    pen.lineWidth = devicePixelRatio * (style.bars ? 1 : 1.5);
    pen.lineJoin = "round";
    for (const { x, y } of points) {
      if (style.bars) pen.moveTo(x, height);
      pen.lineTo(x, y);
    }
    pen.stroke();
    if (style.bars) return;
    pen.lineTo(width, height);
    pen.lineTo(points[0].x, height);
    pen.fillStyle = `${style.color}30`;
    pen.fill();
  }
}
