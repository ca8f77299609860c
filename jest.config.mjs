// A test's folder says what it needs, and whether others may run beside it. See docs/development.md.
import { availableParallelism } from 'node:os'

const common = {
  transform: { '\\.(ts|js|mjs)$': '<rootDir>/spec/support/transform.cjs' },
  // Sources name each other by their compiled extension.
  moduleNameMapper: { '^(\\..*)\\.js$': '$1' },
  moduleFileExtensions: ['js', 'ts', 'mjs', 'cjs', 'json'],
  // In jest's sandbox, each look-up of a global is a slow call into Node.
  sandboxInjectedGlobals: ['Math', 'Number', 'Infinity', 'Object', 'Array', 'Float64Array'],
  roots: ['<rootDir>/spec'],
}
const ownFolder = (name) => ({
  ...common,
  displayName: name,
  testMatch: [`**/spec/${name}/**/*.spec.js`],
})
const inBrowser = { setupFilesAfterEnv: ['<rootDir>/spec/support/retry.js'] }

export default {
  projects: [
    {
      ...common,
      displayName: 'node',
      testMatch: ['**/*.spec.js'],
      testPathIgnorePatterns: ['/node_modules/', '<rootDir>/spec/(package|browser|timing)/'],
    },
    ownFolder('package'),
    { ...ownFolder('browser'), ...inBrowser },
    { ...ownFolder('timing'), ...inBrowser, runner: '<rootDir>/spec/support/lone-runner.cjs' },
  ],
  testSequencer: '<rootDir>/spec/support/sequencer.cjs',
  reporters: ['default', '<rootDir>/spec/support/left-out-reporter.mjs'],
  testTimeout: 120_000,
  // Each may have a browser, whose software renderer takes every core that it can get.
  maxWorkers: Math.min(availableParallelism(), 6),
}
