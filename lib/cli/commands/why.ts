import { withExperiments } from '../../node/workflows/record.js'
import type { WhySettings } from '../../node/workflows/settings.js'
import { run as record, type Options } from './record.js'

export function run(target: string, options: Options & WhySettings): Promise<number> {
  return record(target, withExperiments(options))
}
