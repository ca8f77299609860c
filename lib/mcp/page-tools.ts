// The tools that ask about a page that has been profiled.

import { pageReport, type Reported } from '../analysis/page.js'
import { reportOnSaved } from '../analysis/report-file.js'
import { ownCost } from '../analysis/scope-details.js'
import type { SpeedscopeFile } from '../files/speedscope/file.js'
import { readRecordings } from '../files/speedscope/read.js'
import { placeAt, placeTree } from '../model/scope-info.js'
import { profileText } from '../node/output/write-file.js'
import { reportPage } from '../node/report-page.js'
import type { OpenPage, ScopeName } from '../node/workflows/open-page.js'
import type { Tried } from '../session/why/frozen-scene.js'
import { type Answer, scopeLabel } from '../views/answers/answer.js'
import { fixesAnswer, profileAnswer } from '../views/answers/page.js'
import { type Match, matchScopes, scopeAnswer, triedAnswer } from '../views/answers/scope.js'
import type { Save } from './output-folder.js'
import { errorFields, reworded, withFiles } from './result.js'
import type { Input } from './tools.js'

const MAX_SUGGESTED = 6
const MAX_SHADER_FILES = 6

export class PageTools {
  #all: Reported[]
  #hasSearched = false

  constructor(
    readonly page: OpenPage,
    readonly save: Save,
  ) {
    this.#all = reportsOf(page.file())
  }

  profile(): Answer {
    return this.#withProfile(profileAnswer(this.#all, this.page.whyNotFrozen()))
  }

  async findFixes(): Promise<Answer> {
    const error = await this.page.experiment().catch((thrown: Error) => thrown)
    this.#all = reportsOf(this.page.file())
    this.#hasSearched = this.#all.some(({ report }) => report.search)
    if (error && !this.#hasSearched) throw error
    const answer = this.#withState(this.#withProfile(fixesAnswer(this.#all)))
    if (!error) return answer
    const summary = `The search ended early, with an \`error\`. ${answer.summary}`
    return { ...answer, summary, fields: { ...errorFields(error), ...answer.fields } }
  }

  async explainScope({ scope: text, context }: Input<'explain_scope'>): Promise<Answer> {
    const matches = matchScopes(this.#within(context), text)
    if (matches.length === 0) throw this.#noMatch(text)
    const [{ source, scope }] = matches
    const isKnown = scope.why !== null || this.page.whyNotFrozen() !== null
    const file = isKnown
      ? undefined
      : await this.page.explain(this.#all.indexOf(source), scope.path)
    const answer = scopeAnswer(matches, this.#all, (file ? reportsOf(file)[0] : source).report)
    return this.#withState(withFiles(answer, () => this.#saveShaders(matches[0])))
  }

  async tryChange({ context, ...change }: Input<'try_change'>): Promise<Answer> {
    return triedAnswer(await this.#try(change, (text) => this.#nameOf(text, context)))
  }

  async #try(change: Input<'try_change'>, nameOf: (text: string) => ScopeName): Promise<Tried> {
    const { page } = this
    const { leaveOut, fixes, scope, replace, fragmentShader } = change
    switch (Object.keys(change).sort().join()) {
      case 'leaveOut':
        return page.tryWithout(nameOf(leaveOut!))
      case 'fixes':
        if (!this.#hasSearched)
          throw new Error('fixes are numbered anew for each page. Call find_fixes first')
        return page.tryFixes(fixes!)
      case 'fragmentShader,scope':
        return page.tryShader(nameOf(scope!), fragmentShader!)
      case 'replace,scope':
        return page.tryShader(
          nameOf(scope!),
          edited(await page.fragmentShaderOf(nameOf(scope!)), replace!),
        )
      default:
        throw new Error(
          'give one of: leaveOut; fixes; scope with replace; scope with fragmentShader',
        )
    }
  }

  /** A label stands for its whole path, as it may have been cut short. */
  #nameOf(text: string, context: number | undefined): ScopeName {
    const labelled = matchScopes(this.#within(context), text).filter(
      ({ scope }) => scopeLabel(scope) === text,
    )
    if (new Set(labelled.map(({ source }) => source)).size > 1)
      throw new Error(`several contexts have the scope '${text}'. Say which, with \`context\``)
    return { text: labelled[0]?.scope.path.join('>') ?? text, context: context && context - 1 }
  }

  #within(context: number | undefined): Reported[] {
    if (context === undefined) return this.#all
    if (context <= this.#all.length) return [this.#all[context - 1]]
    throw new Error(`there is no context ${context}: the page has ${this.#all.length}`)
  }

  #noMatch(text: string): Error {
    const slowest = this.#all
      .flatMap(({ report }) => report.scopes)
      .sort((a, b) => ownCost(b) - ownCost(a))
      .slice(0, MAX_SUGGESTED)
    return new Error(
      `no scope matches '${text}'. The slowest are '${slowest.map(scopeLabel).join("', '")}'`,
    )
  }

  #withState(answer: Answer): Answer {
    const notFrozen = this.page.whyNotFrozen()
    if (notFrozen === null) return answer
    return {
      ...answer,
      next: 'That is from the recording: the page is closed, as `notFrozen` says. profile_page opens it again.',
      fields: { ...answer.fields, notFrozen: reworded(notFrozen) },
    }
  }

  #withProfile(answer: Answer): Answer {
    const [file, all, { save }] = [this.page.file(), this.#all, this]
    const json = { version: 1, recordings: all.map(({ report }) => report), page: pageReport(all) }
    return withFiles(answer, () => ({
      profile: save('gpu.speedscope.json', profileText(file)),
      html: save('report.html', reportPage(file)),
      json: save('report.json', JSON.stringify(json, null, 2)),
    }))
  }

  #saveShaders({ source, scope }: Match): Record<string, string> {
    const { scene } = source.recording.facts!
    const indices = [...new Set(placeAt(placeTree(scene), scope.path)?.shaders)]
    const stages = indices.flatMap((index) =>
      scene!.shaders[index].stages.map(({ stage, source: text }, at) => {
        const [isGlsl, kind] = [
          source.report.timer !== 'timestamp',
          stage === 'vertex' ? 'vertex' : 'fragment',
        ]
        const name = `shader-${this.#all.indexOf(source) + 1}-${index}-${isGlsl ? `${kind}.glsl` : `${at}.wgsl`}`
        const key = isGlsl ? `${kind}Shader` : `module${at + 1}`
        return [indices.length > 1 ? `${key}Of${index}` : key, name, text]
      }),
    )
    return Object.fromEntries(
      stages.slice(0, MAX_SHADER_FILES).map(([key, name, text]) => [key, this.save(name, text)]),
    )
  }
}

function reportsOf(file: SpeedscopeFile): Reported[] {
  return readRecordings(file).map((recording) => ({ recording, report: reportOnSaved(recording) }))
}

function edited(shader: string, edits: { from: string; to: string }[]): string {
  return edits.reduce((text, { from, to }, at) => {
    if (text.includes(from)) return text.replaceAll(from, () => to)
    throw new Error(
      `the compiled shader lacks the \`from\` of edit ${at + 1}. Copy it exactly from the file that explain_scope gives`,
    )
  }, shader)
}
