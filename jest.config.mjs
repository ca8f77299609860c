// A test's folder says what it needs, whether others may run beside it, and whether "npm test" has it.
// See docs/development.md.
import { availableParallelism } from 'node:os'

const common = {
  transform: { '\\.(ts|js|mjs)$': '<rootDir>/spec/support/transform.cjs' },
  // These are only ES modules.
  transformIgnorePatterns: ['/node_modules/(?!pixelmatch/|wesl/|@shaderfrog/)'],
  moduleNameMapper: {
    // Sources name each other by their compiled extension.
    '^(\\..*)\\.js$': '$1',
    '^wesl/core$': '<rootDir>/node_modules/wesl/dist/core.js',
  },
  moduleFileExtensions: ['js', 'ts', 'mjs', 'cjs', 'json'],
  // In jest's sandbox, each look-up of a global is a slow call into Node.
  sandboxInjectedGlobals: ['Math', 'Number', 'Infinity', 'Object', 'Array', 'Float64Array'],
  roots: ['<rootDir>/spec'],
}
const withBrowser = (displayName, ...moreFolders) => ({
  ...common,
  displayName,
  testMatch: [displayName, ...moreFolders].map((folder) => `**/spec/${folder}/*.spec.js`),
  testEnvironment: '<rootDir>/spec/support/browser-environment.mjs',
})
const alone = { runner: '<rootDir>/spec/support/lone-runner.cjs' }

export default {
  projects: [
    {
      ...common,
      displayName: 'node',
      testMatch: ['**/*.spec.js'],
      testPathIgnorePatterns: [
        '/node_modules/',
        '<rootDir>/spec/(browser|timing|slow|slow-timing)/',
      ],
    },
    withBrowser('browser'),
    { ...withBrowser('timing'), ...alone },
    withBrowser('slow', 'names'),
    { ...withBrowser('slow-timing'), ...alone },
  ],
  testSequencer: '<rootDir>/spec/support/sequencer.cjs',
  reporters: ['default', '<rootDir>/spec/support/left-out-reporter.mjs'],
  testTimeout: 240_000,
  // Each may have a browser, whose software renderer takes every core that it can get. Yet much of a
  // test is waiting, for frames and for a page to settle, and one more worker fills that time.
  maxWorkers: Math.min(availableParallelism() + 1, 6),
}
