// What the functions of an engine's own shaders are for, and the setting that controls each.

export interface EngineFeature {
  name: string
  /** The first feature that fits a function's name has it. */
  functions: RegExp
  advice: string
  /** Its function looks a light up, for the shared ones that follow. */
  isLight?: true
}

type Row = [name: string, functions: RegExp, advice: string, isLight?: true]

const fewer = (kind: string, how: string) => `Use fewer ${kind}: ${how}.`
const HIDE = 'each costs every pixel until it has visible = false'
const EXCLUDE = "set the material's maxSimultaneousLights, or a light's excludedMeshes"

const ENGINES: Record<string, { mark: RegExp; afterLight?: RegExp; rows: Row[] }> = {
  'three.js': {
    mark: /\bReflectedLight reflectedLight\b/,
    afterLight: /^RE_Direct_(?!RectArea)/,
    rows: [
      [
        'shadow filtering',
        /^get(Point|Sun)?Shadow$/,
        'Use a cheaper renderer.shadowMap.type, or set receiveShadow = false on it, or castShadow = false on some lights.',
      ],
      [
        'transmission',
        /^getIBLVolumeRefraction/,
        "Set the material's dispersion = 0, or transmission = 0.",
      ],
      ['clearcoat', /Clearcoat/, "Set the material's clearcoat = 0."],
      ['sheen', /Sheen/, "Set the material's sheen = 0."],
      ['iridescence', /Iridescence/, "Set the material's iridescence = 0."],
      ['anisotropy', /Anisotrop/, "Set the material's anisotropy = 0."],
      [
        'environment map',
        /^getIBL/,
        'Leave scene.environment or envMap off this material, and light it with a LightProbe.',
      ],
      ['area lights', /^RE_Direct_RectArea/, fewer('RectAreaLights', HIDE)],
      ['point lights', /^getPoint\w*Light/, fewer('PointLights', HIDE), true],
      ['spot lights', /^getSpot\w*Light/, fewer('SpotLights', HIDE), true],
      [
        'directional lights',
        /^get(Directional|Sun)\w*Light/,
        fewer('DirectionalLights', HIDE),
        true,
      ],
      ['hemisphere lights', /^getHemisphereLight/, fewer('HemisphereLights', HIDE)],
      [
        'normal mapping',
        /^(getTangentFrame|perturbNormal|dHdxy)/,
        "Give its geometry tangents, or drop the material's normalMap or bumpMap.",
      ],
      ['tone mapping', /ToneMapping$/, 'Use a simpler renderer.toneMapping.'],
    ],
  },
  'Babylon.js': {
    mark: /\bvEyePosition\b/,
    afterLight: /^compute(Diffuse|Specular)Lighting|^compute\w+LightFalloff/,
    rows: [
      [
        'soft shadow filtering',
        /^computeShadowWith(CSM)?PCSS/,
        "Set the ShadowGenerator's useContactHardeningShadow = false, or lower its filteringQuality.",
      ],
      [
        'shadow filtering',
        /^computeShadow(?!With(CSM)?PCSS)/,
        "Lower the ShadowGenerator's filteringQuality, give it a simpler filter, or set receiveShadows = false on the mesh.",
      ],
      [
        'transmission',
        /^subSurfaceBlock/,
        "Set the material's subSurface.isRefractionEnabled and isTranslucencyEnabled = false.",
      ],
      ['clearcoat', /[cC]lear[cC]oat/, "Set the material's clearCoat.isEnabled = false."],
      ['sheen', /[sS]heen/, "Set the material's sheen.isEnabled = false."],
      ['iridescence', /[iI]ridescence/, "Set the material's iridescence.isEnabled = false."],
      ['anisotropy', /[aA]nisotropic/, "Set the material's anisotropy.isEnabled = false."],
      [
        'environment map',
        /^reflectionBlock/,
        "Set the material's realTimeFiltering = false, or leave scene.environmentTexture or reflectionTexture off it.",
      ],
      ['area lights', /^computeArea/, fewer('area lights', EXCLUDE), true],
      [
        'clustered lights',
        /^computeClustered/,
        'Give the lights of the ClusteredLightContainer a shorter range.',
      ],
      [
        'point and spot lights',
        /^computePointAndSpot/,
        fewer('point and spot lights', EXCLUDE),
        true,
      ],
      ['directional lights', /^computeDirectionalPre/, fewer('directional lights', EXCLUDE), true],
      ['hemispheric lights', /^computeHemispheric/, fewer('hemispheric lights', EXCLUDE), true],
      ['spot lights', /^compute\w*SpotLighting/, fewer('spot lights', EXCLUDE)],
      [
        'point and directional lights',
        /^computeLighting/,
        fewer('point and directional lights', EXCLUDE),
      ],
      ['parallax', /^parallax/, "Set the material's useParallaxOcclusion = false."],
      [
        'normal mapping',
        /^(perturbNormal|cotangent_frame)/,
        "Give the mesh tangents, or drop the material's bumpTexture.",
      ],
      [
        'image processing',
        /^applyImageProcessing/,
        'Set scene.imageProcessingConfiguration.applyByPostProcess, with an ImageProcessingPostProcess.',
      ],
    ],
  },
  PlayCanvas: {
    mark: /\bevaluateBackend\b/,
    rows: [
      [
        'soft shadow filtering',
        /PCSS/,
        "Lower the light's shadowSamples and shadowBlockerSamples, or set its shadowType to a PCF one.",
      ],
      [
        'shadow filtering',
        /^getShadow\w*(PCF|VSM)/,
        "Use a smaller filter as the light's shadowType, or scene.lighting.shadowType, or set receiveShadows = false on it.",
      ],
      ['transmission', /^addRefraction/, "Set the material's dispersion = 0, or refraction = 0."],
      ['clearcoat', /CC$|ClearCoat/, "Set the material's clearCoat = 0."],
      ['sheen', /Sheen/, "Set the material's useSheen = false."],
      ['iridescence', /Iridescence/, "Set the material's useIridescence = false."],
      ['environment map', /^add(Reflection|Ambient)$/, "Set the material's useSkybox = false."],
      [
        'omni and spot lights',
        /^addClusteredLights/,
        'Give those lights a shorter range, or use fewer of them.',
      ],
      [
        'directional or unclustered lights',
        /^evaluateLight\d/,
        "Use fewer of them, or take the mesh out of a light's layers.",
      ],
      ['parallax', /^getParallax/, "Drop the material's heightMap."],
    ],
  },
}

/** Whether it is one of that engine's own materials. */
export function isBuiltIn(engine: string, source: string): boolean {
  return Object.hasOwn(ENGINES, engine) && ENGINES[engine].mark.test(source)
}

export function featuresOf(engine: string): EngineFeature[] {
  const rows = Object.hasOwn(ENGINES, engine) ? ENGINES[engine].rows : []
  return rows.map(([name, functions, advice, isLight]) => ({ name, functions, advice, isLight }))
}

export function featureOf(engine: string, functionName: string): EngineFeature | undefined {
  return featuresOf(engine).find(({ functions }) => functions.test(functionName))
}

/** Whether all kinds of light share that function. */
export function followsLight(engine: string, functionName: string): boolean {
  return Object.hasOwn(ENGINES, engine) && Boolean(ENGINES[engine].afterLight?.test(functionName))
}
