import createREGL from 'regl'

const regl = createREGL({
  canvas: document.querySelector('canvas'),
  attributes: { antialias: false },
})

const quad = {
  vert: `
    precision highp float;
    attribute vec2 position;
    varying vec2 uv;
    void main() {
      uv = position * 0.5 + 0.5;
      gl_Position = vec4(position, 0, 1);
    }`,
  attributes: { position: [-1, -1, 3, -1, -1, 3] },
  count: 3,
  depth: { enable: false },
  blend: { enable: true, func: { src: 'src alpha', dst: 'one minus src alpha' } },
}

const drawSky = regl({
  ...quad,
  frag: `
    precision highp float;
    uniform vec3 horizon;
    varying vec2 uv;
    void main() {
      gl_FragColor = vec4(mix(horizon, vec3(0.1, 0.2, 0.6), uv.y), 1);
    }`,
  uniforms: { horizon: [0.9, 0.7, 0.5] },
})

const drawClouds = regl({
  ...quad,
  frag: `
    precision highp float;
    uniform float time, coverage;
    varying vec2 uv;
    void main() {
      float density = uv.x + time;
      for (int i = 0; i < 60; i++) density = sin(density * 1.7 + uv.y) + coverage;
      gl_FragColor = vec4(1, 1, 1, density * 0.3);
    }`,
  uniforms: { time: regl.context('time'), coverage: 0.4 },
})

const drawVignette = regl({
  ...quad,
  frag: `
    precision highp float;
    uniform float strength;
    varying vec2 uv;
    void main() {
      gl_FragColor = vec4(0, 0, 0, strength * distance(uv, vec2(0.5)));
    }`,
  uniforms: { strength: 0.6 },
})

regl.frame(() => {
  regl.clear({ color: [0, 0, 0, 1] })
  drawSky()
  drawClouds()
  drawVignette()
})
