import mapboxgl from 'mapbox-gl-1'
import { keepDrawing, mapOptions } from './scenes/map.js'

await keepDrawing(new mapboxgl.Map(mapOptions()))
