// `?slow=` is entity, primitive or stage. `?sky` adds the atmosphere, which is slower than any.
import * as Cesium from '@cesium/engine'
import kite from './assets/kite.gltf'
import town from './assets/town.tileset'

const { Cartesian3, Color, Rectangle } = Cesium
const query = new URLSearchParams(location.search)
const slow = query.get('slow') ?? 'entity'
window.CESIUM_BASE_URL = 'cesium/'
const container = document.body.appendChild(document.createElement('div'))
document.head.appendChild(document.createElement('style')).textContent =
  '.cesium-widget canvas { width: 160px; height: 90px }'
const widget = new Cesium.CesiumWidget(container, {
  baseLayer: false,
  skyAtmosphere: query.has('sky') && undefined,
  shadows: true,
  msaaSamples: 1,
})
const { scene, entities } = widget
Object.assign(scene.shadowMap, { size: 64 })
widget.clock.currentTime = Cesium.JulianDate.fromIso8601('2024-03-20T12:00:00Z')
scene.globe.maximumScreenSpaceError = 64
scene.camera.setView({ destination: Cartesian3.fromDegrees(0, 0, 2000) })
const at = (east, height = 50) => Cartesian3.fromDegrees(east, 0, height)
const noise = (name) => `
  float sum = 0.0;
  for (int i = 0; i < ${slow === name ? 4000 : 1}; i++) sum += sin(gl_FragCoord.x * float(i) + sum + tide);`

entities.add({
  position: at(0.002),
  box: { dimensions: new Cartesian3(90, 90, 90), shadows: Cesium.ShadowMode.ENABLED },
})
entities.add({ id: 'depot', position: at(0.004), point: { pixelSize: 4 } })
for (let index = 0; index < (slow === 'entity' ? 200 : 1); index++) {
  const coordinates = Rectangle.fromDegrees(-0.02, -0.02, 0.02, 0.02)
  const rectangle = { coordinates, height: 200 + index, material: Color.WHITE.withAlpha(0.02) }
  entities.add({ name: 'Smog', rectangle })
}
entities.add({ position: at(-0.004), label: { text: 'Harbour' } })

const source = `czm_material czm_getMaterial(czm_materialInput at) {
  czm_material material = czm_getDefaultMaterial(at); ${noise('primitive')}
  material.diffuse = vec3(sum);
  return material;
}`
const geometry = new Cesium.RectangleGeometry({
  rectangle: Rectangle.fromDegrees(-0.01, -0.01, 0.01, 0.01),
  height: 20,
})
const sea = scene.primitives.add(
  new Cesium.Primitive({
    geometryInstances: new Cesium.GeometryInstance({ geometry }),
    appearance: new Cesium.EllipsoidSurfaceAppearance({
      material: new Cesium.Material({
        fabric: { uniforms: { tide: 1 }, source },
        translucent: false,
      }),
    }),
  }),
)

const modelMatrix = Cesium.Transforms.eastNorthUpToFixedFrame(at(-0.002, 100))
const model = scene.primitives.add(await Cesium.Model.fromGltfAsync({ url: kite, modelMatrix }))
const tileset = scene.primitives.add(await Cesium.Cesium3DTileset.fromUrl(town, { modelMatrix }))

const fragmentShader = `uniform sampler2D colorTexture;
uniform float tide;
in vec2 v_textureCoordinates;
void main() { ${noise('stage')}
  out_FragColor = texture(colorTexture, v_textureCoordinates) + sum * 0.001;
}`
scene.postProcessStages.add(new Cesium.PostProcessStage({ fragmentShader, uniforms: { tide: 1 } }))
scene.postProcessStages.add(Cesium.PostProcessStageLibrary.createBlackAndWhiteStage())
scene.postRender.addEventListener(() => {
  const isReady = [model, sea, widget.dataSourceDisplay].every(({ ready }) => ready)
  if (!isReady || !scene.globe.tilesLoaded || !tileset.tilesLoaded) return
  Object.assign(window, { engine: widget, gl: scene.canvas.getContext('webgl2') })
})
