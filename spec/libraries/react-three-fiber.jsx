import { Canvas } from '@react-three/fiber'
import { createRoot } from 'react-dom/client'

const vertexShader = `
  varying vec2 vUv;
  void main() {
    vUv = uv;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }`

const stripes = `
  uniform float uStripes;
  varying vec2 vUv;
  void main() { gl_FragColor = vec4(step(0.5, fract(vUv.x * uStripes))); }`

const rings = `
  uniform float uRings;
  varying vec2 vUv;
  void main() { gl_FragColor = vec4(sin(length(vUv) * uRings)); }`

const clouds = `
  uniform float uDensity;
  varying vec2 vUv;
  void main() {
    float sum = 0.0;
    for (int octave = 1; octave < 3000; octave++) sum += sin(vUv.x * float(octave) + cos(sum));
    gl_FragColor = vec4(sum * uDensity);
  }`

const glow = `
  uniform float uGlow;
  varying vec2 vUv;
  void main() { gl_FragColor = vec4(uGlow / length(vUv - 0.5)); }`

// These two declare the same.
const redFade = `
  varying vec2 vUv;
  void main() { gl_FragColor = vec4(vUv.x, 0.0, 0.0, 1.0); }`

const blueFade = `
  varying vec2 vUv;
  void main() { gl_FragColor = vec4(0.0, 0.0, vUv.y, 1.0); }`

function Tile({ x, y, shader, ...values }) {
  const uniforms = Object.fromEntries(
    Object.entries(values).map(([key, value]) => [key, { value }]),
  )
  return (
    <mesh position={[x, y, 0]}>
      <planeGeometry args={[3, 3]} />
      <shaderMaterial vertexShader={vertexShader} fragmentShader={shader} uniforms={uniforms} />
    </mesh>
  )
}

document.querySelector('canvas').remove()
createRoot(document.body.appendChild(document.createElement('div'))).render(
  <Canvas style={{ width: 240, height: 135 }} gl={{ antialias: false }}>
    <Tile x={-4} y={2} shader={stripes} uStripes={8} />
    <Tile x={0} y={2} shader={rings} uRings={20} />
    <Tile x={4} y={2} shader={clouds} uDensity={0.01} />
    <Tile x={-4} y={-2} shader={glow} uGlow={0.1} />
    <Tile x={0} y={-2} shader={redFade} />
    <Tile x={4} y={-2} shader={blueFade} />
  </Canvas>,
)
