import js from '@eslint/js'
import globals from 'globals'
import typescript from 'typescript-eslint'

/** A folder of lib/ may import only from those before it. */
const LAYERS = [
  'model',
  'timers',
  'recorder',
  'intercept',
  'instrument',
  'analysis',
  'formats',
  'api',
  'overlay',
  'html',
  'agent',
  'auto',
  'capture',
  'cli',
]
/** Reading a recording knows nothing of how it was measured. The two meet in model/. */
const READING = ['analysis', 'formats', 'overlay', 'html']
const MEASURING = ['timers', 'recorder', 'intercept', 'instrument']
/** These never run in the measured page, and so may use libraries. */
const OUTSIDE_THE_PAGE = ['html', 'capture', 'cli']

/** Only the command line compares recordings or frames, so these parts of analysis/ may use libraries. */
const NODE_ANALYSIS = 'lib/analysis/{diff/**/*,why/estimate}.ts'

function importRule(layer, files, runsInPage) {
  const index = LAYERS.indexOf(layer)
  const barred = [
    ...LAYERS.slice(index + 1),
    ...(READING.includes(layer) ? MEASURING : []),
    ...(MEASURING.includes(layer) ? READING : []),
  ]
  const patterns = [...new Set(barred)].map((other) => ({
    regex: `^(\\.\\./)+${other}/`,
    message: `${layer}/ may not import from ${other}/.`,
  }))
  if (runsInPage) {
    patterns.push({
      regex: '^[^.]',
      allowTypeImports: true,
      message: 'What runs in the measured page has no dependencies.',
    })
  }
  return {
    files: [files],
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
  }
}

const layerRules = [
  ...LAYERS.map((layer) =>
    importRule(layer, `lib/${layer}/**/*.{ts,tsx}`, !OUTSIDE_THE_PAGE.includes(layer)),
  ),
  importRule('analysis', NODE_ANALYSIS, false),
]

export default [
  { ignores: ['dist', '.cache', '**/build/', 'lib/formats/speedscope/generated'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'prefer-const': 'error' } },
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ['**/*.{ts,tsx}'] })),
  {
    files: ['lib/**/*.{ts,tsx}'],
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' },
  },
  ...layerRules,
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
  { files: ['spec/**'], languageOptions: { globals: globals.jest } },
]
