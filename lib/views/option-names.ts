// Messages name the command line's flags. A program or an agent knows the same options by other names.

/** Not one that goes on with `=<`, which is the browser's own. */
const FLAG = /(?<![\w=-])(?:--(no-)?([a-z]+(?:-[a-z]+)*)|-o)(?![\w-]|=<)/g

/** `--wait-for` becomes `waitFor`, and `--no-fixes` `fixes: false`, for those that are among `names`. */
export function withOptionNames(message: string, names: string[]): string {
  return message.replace(FLAG, (flag, no: string | undefined, words: string = 'output') => {
    const name = words.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase())
    return names.includes(name) ? `\`${name}${no ? ': false' : ''}\`` : flag
  })
}
