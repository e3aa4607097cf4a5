import { type PerspectiveCamera, WebGLRenderer, type WebGLRendererParameters } from "three";

import { mountStatus } from "../page/overlay.js";

export interface FullPageOptions extends WebGLRendererParameters {
  /** A page that is narrower than this, in width over height, zooms out to show as much. Default 1. */
  minAspect?: number;
}

// More pixels than this cost a phone's battery, and hardly show.
const MAX_PIXEL_RATIO = 2;

/**
 * A renderer with shadows whose canvas fills the page at any size, and keeps the camera in shape.
 * Without WebGL it tells the player and throws, so make it before the client takes a seat.
 */
export function fullPageRenderer(
  camera: PerspectiveCamera,
  { minAspect = 1, ...parameters }: FullPageOptions = {},
): WebGLRenderer {
  const renderer = startRenderer({ antialias: true, ...parameters });
  const canvas = renderer.domElement;
  renderer.shadowMap.enabled = true;
  Object.assign(canvas.style, { position: "fixed", inset: "0", width: "100%", height: "100%" });
  if (!canvas.isConnected) document.body.prepend(canvas);

  const resize = (): void => {
    camera.aspect = innerWidth / innerHeight;
    camera.zoom = Math.min(camera.aspect / minAspect, 1);
    camera.updateProjectionMatrix();
    renderer.setPixelRatio(Math.min(devicePixelRatio, MAX_PIXEL_RATIO));
    renderer.setSize(innerWidth, innerHeight, false);
  };
  addEventListener("resize", resize);
  resize();
  return renderer;
}

function startRenderer(parameters: WebGLRendererParameters): WebGLRenderer {
  try {
    return new WebGLRenderer(parameters);
  } catch (error) {
    mountStatus().textContent =
      "This page needs WebGL to draw. Turn on hardware acceleration in the browser's settings, or try another browser.";
    throw error;
  }
}
