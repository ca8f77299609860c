import { version } from '../../node_modules/p5/package.json'

// As it loads, p5 fetches its messages from a CDN unless it finds them stored.
localStorage.setItem(`${navigator.language}-${version}`, '{}')
const { default: p5 } = await import('p5')

const vert = `
  attribute vec3 aPosition;
  attribute vec2 aTexCoord;
  uniform mat4 uModelViewMatrix;
  uniform mat4 uProjectionMatrix;
  varying vec2 vTexCoord;
  void main() {
    vTexCoord = aTexCoord;
    gl_Position = uProjectionMatrix * uModelViewMatrix * vec4(aPosition, 1.0);
  }`

const frag = `
  precision highp float;
  uniform float zoom;
  varying vec2 vTexCoord;
  void main() {
    vec2 z = vTexCoord * zoom;
    for (int i = 0; i < 150; i++) z = sin(vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y)) + vTexCoord;
    gl_FragColor = vec4(z, 0.5, 1.0);
  }`

new p5((p) => {
  let fractal

  p.setup = () => {
    p.createCanvas(320, 180, p.WEBGL)
    p.pixelDensity(1)
    p.noStroke()
    fractal = p.createShader(vert, frag)
  }

  function drawBackdrop() {
    p.push()
    p.shader(fractal)
    fractal.setUniform('zoom', 2)
    p.plane(p.width, p.height)
    p.pop()
  }

  p.draw = () => {
    p.background(20)
    p.fill(200, 80, 40)
    p.circle(-100, 0, 30)
    drawBackdrop()
    p.translate(0, 0, 40)
    p.rotateY(p.frameCount * 0.02)
    p.normalMaterial()
    p.box(20)
  }
})
