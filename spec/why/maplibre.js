// A map's shaders are the library's, so the expensive one is a custom layer's.
import { Map, setWorkerUrl } from 'maplibre-gl'
import { keepDrawing } from '../libraries/scenes/map.js'
import { cause, HEIGHT, isShown, noise, scatteredSamples, waves, WIDTH } from './plant.js'

const square = (x, y, size) => ({
  type: 'Feature',
  properties: {},
  geometry: {
    type: 'Polygon',
    coordinates: [[0, 1, 3, 2, 0].map((at) => [x + (at & 1) * size, y + (at >> 1) * size])],
  },
})
const fill = (id, features) => ({
  id,
  type: 'fill',
  source: { type: 'geojson', tolerance: 0, data: { type: 'FeatureCollection', features } },
  paint: { 'fill-opacity': 0.1, 'fill-antialias': false },
})

function painted(body) {
  let program, map
  return {
    id: 'Planted',
    type: 'custom',
    onAdd(_, gl) {
      program = gl.createProgram()
      for (const [type, text] of [
        [
          gl.VERTEX_SHADER,
          'out vec2 uv; void main() { uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.; gl_Position = vec4(uv * 2. - 1., 0, 1); }',
        ],
        [
          gl.FRAGMENT_SHADER,
          `in vec2 uv; uniform sampler2D map; out vec4 color; void main() { ${body} color = vec4(tint, 1); }`,
        ],
      ]) {
        const shader = gl.createShader(type)
        gl.shaderSource(shader, `#version 300 es\nprecision highp float;\n${text}`)
        gl.compileShader(shader)
        gl.attachShader(program, shader)
      }
      gl.linkProgram(program)
      gl.bindTexture(gl.TEXTURE_2D, (map = gl.createTexture()))
      gl.texImage2D(
        gl.TEXTURE_2D,
        0,
        gl.RGBA,
        4096,
        4096,
        0,
        gl.RGBA,
        gl.UNSIGNED_BYTE,
        noise(4096),
      )
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
    },
    render(gl) {
      gl.useProgram(program)
      gl.bindTexture(gl.TEXTURE_2D, map)
      gl.drawArrays(gl.TRIANGLES, 0, 3)
    },
  }
}

const plot = (_, index) => square(10 + (index % 200) / 20, 10 + Math.floor(index / 200) / 20, 0.04)
const PLANTS = {
  geometry: () => fill('Planted', Array.from({ length: 40_000 }, plot)),
  overdraw: () => fill('Planted', Array(30).fill(square(-60, -60, 120))),
  shader: () => painted(waves('uv')),
  textures: () => painted(scatteredSamples('texture(map', 'uv')),
}

setWorkerUrl(new URL('maplibre-worker.js', location.href).href)
const container = document.body.appendChild(document.createElement('div'))
container.style = `width: ${WIDTH}px; height: ${HEIGHT}px`
const style = { version: 8, sources: {}, layers: [] }
const map = new Map({ container, style, zoom: 2, attributionControl: false })
await map.once('load')
map.addLayer(fill('parks', [square(-20, -10, 15)]))
if (isShown) map.addLayer(PLANTS[cause]())
await keepDrawing(map)
