export default {
  roots: ['<rootDir>/spec'],
  testMatch: ['**/*.spec.js'],
  transform: { '\\.(ts|js|mjs)$': '<rootDir>/spec/support/transform.cjs' },
  // Sources name each other by their compiled extension.
  moduleNameMapper: { '^(\\..*)\\.js$': '$1' },
  moduleFileExtensions: ['js', 'ts', 'mjs', 'cjs', 'json'],
  testTimeout: 120_000,
  // Browser tests time real draws, which a second browser on the same cores would disturb.
  maxWorkers: 1,
}
