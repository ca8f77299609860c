// The work of an engine that a user would recognise, and the functions by which samples show it.

/** Each is also the name that a report gives it. */
export const ENGINE_JOBS = [
  'raycasting',
  'updating matrices',
  'culling and sorting',
  'animation',
  'looking up programs',
  'building geometry',
  'laying out text',
  'making objects',
  "React's rendering",
  'WebAssembly',
  'setting up draws',
] as const
export type EngineJob = (typeof ENGINE_JOBS)[number]

/** The others run inside these, and say more. */
export const BROAD_JOBS: EngineJob[] = ["React's rendering", 'setting up draws']

/**
 * Methods keep their names when minified. Each of these is one that an app would hardly choose, since a
 * bundle with no map doesn't tell whose a function is.
 */
const FUNCTIONS: Partial<Record<EngineJob, RegExp>> = {
  raycasting:
    /^(intersectObjects?|raycast|_computeIntersections|_internal(Multi)?Pick\w*|pickWithRay|hitTest(Move)?Recursive|queryRenderedFeatures|pick(Multiple)?Objects?)$/,
  'updating matrices':
    /^(updateMatrixWorld|updateWorldMatrix|computeWorldMatrix|updateTransform(AndChildren)?|updateRenderGroupTransforms|syncHierarchy)$/,
  'culling and sorting':
    /^(_?projectObject|(reverseP|p)ainterSortStable|_evaluateActiveMeshes|cullComposition|cullMeshInstances|cullShadowmaps|createPotentiallyVisibleSet)$/,
  animation:
    /^(AnimationMixer\.update|Skeleton\.(update|prepare)|_updateTime|interpolate_|_setValue_\w+|slerpFlat|_processLateAnimationBindings|onAnimationUpdate|updateMatrixPalette)$/,
  'looking up programs':
    /^(getProgram(CacheKey)?|initMaterial|acquireProgram|getShaderInstance|getMaterialCacheKey|_prepareDefines)$/,
  'building geometry':
    /^(updateBatches|buildContextBatches|updateGpuContext|endShape|_tesselateShape|_processVertices|computeVertexNormals|mergeGeometries|triangulateShape|ComputeNormals)$/,
  'laying out text': /^_updateGpuText$/,
  "React's rendering":
    /^(perform(Sync|Concurrent)?WorkOnRoot\w*|performWorkUntilDeadline|renderRoot(Sync|Concurrent)|commitRoot|flushPassiveEffects|flushSyncWork\w*)$/,
  'setting up draws':
    /^(renderBufferDirect|_renderForCamera|renderForward\w*|renderComposition|executeInstructions|_?buildInstructions|executeCommands)$/,
}
/** Any app has such functions, so they count only where they are known to be a library's. */
const IN_LIBRARY: Partial<Record<EngineJob, RegExp>> = {
  raycasting: /^(pick|multiPick|hitTest)$/,
  'making objects':
    /^(Create[A-Z]\w+|(?!WebGL)([A-Z]\w*)?(Geometry|Material|Mesh|Texture|Sprite|Graphics|Container|Object3D))$/,
  'setting up draws': /^_?render(Objects|Scene|Frame|Layers?)?$/,
  'culling and sorting': /^(sortChildren|depthSort)$/,
  animation: /^_animate$/,
  'laying out text': /^_?(updateText|wordWrap)$/,
}
/** In a production build, React's own functions have no names left. */
const REACT_FILE = /(^|\/)(react-(dom|reconciler)|scheduler)[/.]/

/** `name` may begin with its class, as in `Object3D.updateMatrixWorld`. */
export function jobOf(name: string, library: string | null): EngineJob | undefined {
  const names = [name, name.slice(name.lastIndexOf('.') + 1)].map((each) =>
    // Bundlers put an underscore before a class that refers to itself.
    each.replace(/^_(?=[A-Z])/, ''),
  )
  const isIn = (table: typeof FUNCTIONS, job: EngineJob) =>
    names.some((each) => table[job]?.test(each))
  return (
    ENGINE_JOBS.find((job) => isIn(FUNCTIONS, job) || (library && isIn(IN_LIBRARY, job))) ??
    (library && REACT_FILE.test(library) ? "React's rendering" : undefined)
  )
}
