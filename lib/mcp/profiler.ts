// What the tools do. It has at most one browser, as two would share the GPU that they time.

import type { Listener } from '../node/record/options.js'
import { profileText } from '../node/output/write-file.js'
import { comparisonPage } from '../node/report-page.js'
import { type Compared, prepareCompare } from '../node/workflows/compare.js'
import { NotFrozen, OpenPage } from '../node/workflows/open-page.js'
import { rootOfCopy } from '../node/workflows/locate-page.js'
import { checkOptions } from '../node/workflows/options.js'
import type { PageSettings } from '../node/workflows/settings.js'
import { type Answer, DIFFERENCE_CAPTION } from '../views/answers/answer.js'
import { comparisonAnswer } from '../views/answers/comparison.js'
import { scriptOf } from './input-steps.js'
import { OutputFolder } from './output-folder.js'
import { PageTools } from './page-tools.js'
import { errorFields, withFiles } from './result.js'
import type { Input } from './tools.js'

export type ServerOptions = Pick<
  PageSettings,
  'browser' | 'software' | 'headed' | 'browserArg' | 'insecure' | 'timeout' | 'output'
>

export class Profiler {
  readonly #options: Omit<ServerOptions, 'output'>
  readonly #folder: OutputFolder
  #page: OpenPage | undefined
  #tools: PageTools | undefined
  #whyNoPage = 'no page has been profiled yet'

  constructor(
    { output, ...options }: ServerOptions,
    readonly listener: Listener,
  ) {
    this.#options = options
    this.#folder = new OutputFolder(output)
  }

  async profilePage(
    { page: target, ...input }: Input<'profile_page'>,
    signal: AbortSignal,
  ): Promise<Answer> {
    const settings = checkOptions('why', this.#optionsOf(input))
    const page = new OpenPage(this.listener)
    const makeRoom = async () => {
      await this.close('the last profile_page gave no recording')
      this.#page = page
    }
    const cancel = () => void page.close(signal.reason.message)
    signal.addEventListener('abort', cancel)
    await page
      .record(target, { ...settings, deniesDownloads: true }, makeRoom)
      .finally(() => signal.removeEventListener('abort', cancel))
    this.#tools = new PageTools(page, this.#folder.newFolder('page'))
    const answer = this.#tools.profile()
    if (!page.error) return answer
    return {
      ...answer,
      summary: `The recording ended with an \`error\`. ${answer.summary}`,
      next: 'Mend that error, and call profile_page again. Until then nothing can be tried on the page.',
      fields: { ...errorFields(page.error), ...answer.fields, notFrozen: 'of that error' },
    }
  }

  /** For the page that was profiled last. */
  pageTools(): PageTools {
    if (this.#tools) return this.#tools
    throw new NotFrozen(this.#whyNoPage)
  }

  async comparePages(
    { base, head, ...input }: Input<'compare_pages'>,
    signal: AbortSignal,
  ): Promise<Answer> {
    const settings = checkOptions('compare', this.#optionsOf(input))
    const own = { ...settings, deniesDownloads: true, baseRoot: rootOfCopy(base, head, input.root) }
    const job = await prepareCompare({ base, head }, own, performance.now())
    await this.close('compare_pages closed the page')
    const { compared, error } = await job.run(this.listener, { stop: signal, hurry: signal })
    if (error || !compared) throw error
    const answer = this.#comparisonOf(compared)
    if (base !== head) return answer
    return {
      ...answer,
      summary: `base and head are one page, so this shows only the noise. ${answer.summary}`,
    }
  }

  /** `reason` is what later questions are told. */
  async close(reason: string): Promise<void> {
    this.#tools = undefined
    this.#whyNoPage = reason
    await this.#page?.close(reason)
  }

  #optionsOf({ setup, script, ...rest }: Omit<Input<'profile_page'>, 'page'>): object {
    return { ...this.#options, ...rest, setup: scriptOf(setup), script: scriptOf(script) }
  }

  #comparisonOf(compared: Compared): Answer {
    const [report, files, images] = [compared.report(), compared.files(), compared.images()]
    const answer = comparisonAnswer(report)
    if (images && report.live!.picture.verdict === 'same') answer.images = [['Both', images.head]]
    else if (images) {
      answer.images = [
        ['base', images.base],
        ['head', images.head],
      ]
      if (images.difference) answer.images.push([DIFFERENCE_CAPTION, images.difference])
    }
    const save = this.#folder.newFolder('comparison')
    return withFiles(answer, () => ({
      base: save('base.speedscope.json', profileText(files[0])),
      head: save('head.speedscope.json', profileText(files[1])),
      html: save('report.html', comparisonPage(report, ...files, images)),
      json: save('report.json', JSON.stringify({ version: 1, ...report }, null, 2)),
    }))
  }
}
