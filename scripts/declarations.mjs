// Writes the declarations, and the entry files that present them as ESM and as CommonJS.
import { writeFile } from 'node:fs/promises'
import ts from 'typescript'

const ENTRY = 'lib/index.ts'
/** Not lib/node.ts, whose code refers to puppeteer's types. */
const NODE_TYPES = ['lib/node/given-page/types.ts', 'lib/node/workflows/types.ts']
const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile)
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, '.')
const program = ts.createProgram([ENTRY, ...NODE_TYPES], {
  ...options,
  types: options.types.filter((name) => name !== 'node'),
  noEmit: false,
  declaration: true,
  emitDeclarationOnly: true,
  rootDir: '.',
  outDir: 'dist/types',
})
const { diagnostics } = program.emit()
if (diagnostics.length > 0) {
  throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)))
}

const checker = program.getTypeChecker()
const typeNames = checker
  .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(ENTRY)))
  .filter((symbol) => checker.getAliasedSymbol(symbol).flags & ts.SymbolFlags.Type)
  .map(({ name }) => name)
  .filter((name) => name !== 'default')

const library = "'./types/lib/index.js'"
await writeFile(
  'dist/index.d.mts',
  `export * from ${library}\nexport { WebGLProfiler as default } from ${library}\n`,
)
await writeFile(
  'dist/index.d.cts',
  `import * as library from ${library}
declare const WebGLProfiler: typeof library.WebGLProfiler & typeof library
type WebGLProfiler = library.WebGLProfiler
declare namespace WebGLProfiler {
${typeNames.map((name) => `  type ${name} = library.${name}`).join('\n')}
}
export = WebGLProfiler
`,
)

const [attachTypes, workflowTypes] = NODE_TYPES.map(
  (path) => `'./types/${path.replace(/ts$/, 'js')}'`,
)
const nodeEntry = `import type { Attach, AttachablePage, AttachOptions, Capture, PageProfiler } from ${attachTypes}
import type { Workflows } from ${workflowTypes}
export type { CompareOptions, CompareResult, RecordOptions, WhyOptions } from ${workflowTypes}
export type { AttachablePage, AttachOptions, Capture, PageProfiler }
export type { Finding, Report, ScopeReport, Times } from './types/lib/analysis/report-types.js'
/** Attach before the page loads to see all of its memory, and to time WebGPU. */
export declare const attach: Attach
${['record', 'why', 'compare'].map((name) => `export declare const ${name}: Workflows['${name}']`).join('\n')}
`
await writeFile('dist/node.d.mts', nodeEntry)
await writeFile('dist/node.d.cts', nodeEntry)
