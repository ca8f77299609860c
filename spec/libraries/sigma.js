import Graph from 'graphology'
import Sigma from 'sigma'

const container = document.createElement('div')
container.style = 'width: 320px; height: 180px'
document.querySelector('canvas').replaceWith(container)

const NODES = 24
const graph = new Graph()
for (let node = 0; node < NODES; node++) {
  const angle = (2 * Math.PI * node) / NODES
  graph.addNode(node, { x: Math.cos(angle), y: Math.sin(angle), size: 2, color: '#c44' })
}
// Everyone knows everyone.
for (let from = 0; from < NODES; from++) {
  for (let to = 0; to < from; to++) graph.addEdge(from, to, { size: 4, color: '#8888' })
}

const sigma = new Sigma(graph, container)
requestAnimationFrame(function spin() {
  sigma.getCamera().updateState(({ angle }) => ({ angle: angle + 0.01 }))
  requestAnimationFrame(spin)
})
