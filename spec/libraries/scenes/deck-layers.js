import { GeoJsonLayer, PathLayer, ScatterplotLayer } from '@deck.gl/layers'

const ring = (size) => [
  [-size, -size],
  [size, -size],
  [size, size],
  [-size, size],
  [-size, -size],
]
const zones = (id, size, count) =>
  new GeoJsonLayer({
    id,
    data: Array.from({ length: count }, () => ({
      type: 'Feature',
      geometry: { type: 'Polygon', coordinates: [ring(size)] },
    })),
    getFillColor: [0, 80, 255, 10],
    parameters: { depthCompare: 'always' },
    stroked: count === 1,
    pickable: true,
  })

// The two GeoJSON layers share their programs.
export const layers = () => [
  zones('districts', 1, 1),
  zones('storms', 40, 100),
  new PathLayer({ id: 'routes', data: [ring(2)], getPath: (path) => path, widthMinPixels: 2 }),
  new ScatterplotLayer({ data: ring(3), getPosition: (point) => point, radiusMinPixels: 3 }),
]
