import { isBuiltin } from 'node:module'
import { join, posix, relative, sep } from 'node:path'
import js from '@eslint/js'
import globals from 'globals'
import typescript from 'typescript-eslint'

const MEASURING = ['core/timers', 'core/recorder', 'page/hooks', 'page']
const READING = ['analysis', 'views', 'files', 'ui/text']
/**
 * A folder of lib/ may import only from those before it, and `page` stands for its other folders.
 * Measuring and reading know nothing of each other: they meet in model/ and in api/.
 */
const LAYERS = [
  'model',
  ...MEASURING,
  'shaders',
  ...READING,
  'process',
  'api',
  'ui/overlay',
  'page/agent',
  'page/auto',
  'session',
  'ui/html',
  'add-on',
  'extension',
  'node',
  'mcp',
  'cli',
]
/** These never run in a page while it is measured, and so may use libraries. */
const OUTSIDE_THE_PAGE = [
  'model/picture-change.ts',
  'shaders',
  'analysis/diff',
  'analysis/why/estimate.ts',
  'files/speedscope/key-schema.ts',
  'files/speedscope/saved-scope-info.ts',
  'session',
  'ui/html',
  'add-on',
  'extension',
  'node',
  'mcp',
  'cli',
]
/** These must also run where there is no Node, as in a browser's extension. */
const WITHOUT_NODE = ['shaders', 'process', 'session', 'ui/html', 'add-on', 'extension']

const LIB = join(import.meta.dirname, 'lib')
const isIn = (path, folder) => path === folder || path.startsWith(`${folder}/`)
const layerOf = (path) =>
  LAYERS.filter((layer) => isIn(path, layer)).sort((a, b) => b.length - a.length)[0]

/** Why the file at `path` may not import `source`, if so. */
function problemWith(path, source, isType) {
  const from = layerOf(path)
  if (!source.startsWith('.')) {
    if (isType) return null
    if (!OUTSIDE_THE_PAGE.some((folder) => isIn(path, folder)))
      return 'What runs in the measured page has no dependencies.'
    return WITHOUT_NODE.includes(from) && isBuiltin(source) ? `${from}/ may not use Node.` : null
  }
  const to = layerOf(posix.join(posix.dirname(path), source))
  const isAcross = (a, b) => MEASURING.includes(a) && READING.includes(b)
  // Printers share their words and figures through views/ alone.
  const isOtherPrinter = from !== to && [from, to].every((layer) => layer?.startsWith('ui/'))
  const isBarred = LAYERS.indexOf(to) > LAYERS.indexOf(from) || isAcross(to, from) || isOtherPrinter
  return from && isBarred ? `${from}/ may not import from ${to}/.` : null
}

const layers = {
  create(context) {
    const path = relative(LIB, context.filename).replaceAll(sep, '/')
    const check = (node) => {
      const isType = node.importKind === 'type' || node.exportKind === 'type'
      const message = node.source?.value && problemWith(path, node.source.value, isType)
      if (message) context.report({ node, message })
    }
    return { ImportDeclaration: check, ExportNamedDeclaration: check, ImportExpression: check }
  },
}

export default [
  { ignores: ['dist', '.cache', '**/build/', 'lib/files/speedscope/generated'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'prefer-const': 'error' } },
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ['**/*.{ts,tsx}'] })),
  {
    files: ['lib/**/*.{ts,tsx}'],
    plugins: { own: { rules: { layers } } },
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error', 'own/layers': 'error' },
  },
  {
    files: WITHOUT_NODE.map((layer) => `lib/${layer}/**/*.ts`),
    rules: { 'no-restricted-globals': ['error', 'Buffer', 'process'] },
  },
  {
    files: ['**/*.{js,jsx,mjs,cjs}'],
    languageOptions: {
      parserOptions: { ecmaFeatures: { jsx: true } },
      globals: {
        ...globals.node,
        ...globals.browser,
        WebGLProfiler: 'readonly',
        WebGPUProfiler: 'readonly',
      },
    },
  },
  // Without React's plugin, a component's use in JSX is not seen.
  { files: ['**/*.jsx'], rules: { 'no-unused-vars': ['error', { varsIgnorePattern: '^[A-Z]' }] } },
  // These open from the disk, where a module can't be loaded.
  { files: ['examples/{slow,stutter}/*.js'], languageOptions: { sourceType: 'script' } },
  { files: ['spec/**'], languageOptions: { globals: globals.jest } },
]
