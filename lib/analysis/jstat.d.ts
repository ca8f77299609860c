// The part of jStat that we use. The package has no types of its own.

declare module 'jstat' {
  const jStat: { studentt: { inv(probability: number, degrees: number): number } }
  export default jStat
}
