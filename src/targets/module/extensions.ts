/** Returns true if `path` has a JavaScript or TypeScript extension. */
export function isModulePath(path: string): boolean {
  return /\.(?:[cm]?[jt]s|[jt]sx)$/i.test(path);
}

export function isPlainJavaScript(path: string): boolean {
  return /\.[cm]?js$/i.test(path);
}
