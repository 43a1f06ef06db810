import { existsSync, statSync } from 'node:fs';
import { basename, delimiter, isAbsolute, join, resolve, sep } from 'node:path';

const OUTPUT_OPTION = /^(-o|--?out\w*(-\w+)?=?|>)$/;
/** Options whose argument may look like a path but is a module name or inline code. */
const NAME_OPTION = /^(-m|-c|-e)$/;
/** Programs that load the code which their arguments name. The arguments of any other program may be outputs. */
const LAUNCHER =
  /^(node(js)?|deno|bun|np[mx]|pnpm|yarn|tsx|ts-node|(python|pypy|ruby|perl|lua|php)[\d.]*|py|uv|poetry|pipenv|(ba|da|z)?sh|pwsh|java|kotlin|scala|dotnet|mono|wine(64)?|go|cargo|racket|guile|sbcl|julia|ocaml(run)?|run(ghc|haskell)|stack|cabal|dune|make|mvnw?|gradlew?|env|timeout|nice|valgrind|qemu-\w+)(\.exe)?$/;
const LAUNCHER_SUBCOMMAND = /^(run|exec|[\d.]+[sm]?|\w+=.*)$/;
/** Options of a launcher whose argument is not the program that it starts. */
const LOADER_OPTION = /^(-r|-I|-cp|-classpath|--(require|import|loader|class-path|module-path|env-file|tsconfig))=?$/;
const SCRIPT_EXTENSION = /\.([cm]?[jt]s|py[cz]?|(ba)?sh|jar|java|rb|pl|lua|php|dll|exe|go|rkt|hs|ml|toml|csproj)$/i;
const EXECUTE_PERMISSIONS = 0o111;

/** A file or directory that is copied or linked to the path `to` of each working directory. */
export interface WorkspaceFile {
  readonly from: string;
  readonly to: string;
  readonly linked: boolean;
}

/** Returns true if a launcher's `argument` names the program that it starts: a file, a module or a class. */
function isProgramName(argument: string, precedingOption: string): boolean {
  return (
    !argument.startsWith('-') &&
    !LOADER_OPTION.test(precedingOption) &&
    !LAUNCHER.test(basename(argument)) &&
    !LAUNCHER_SUBCOMMAND.test(argument)
  );
}

/**
 * Adapts commands to a temporary working directory. The path of a program, a script or a class path becomes absolute.
 * Any other argument that names an existing file may be an output, so the command gets a copy of that file.
 */
export class CommandPathResolver {
  readonly copies: WorkspaceFile[] = [];
  private readonly localFiles: string[];

  /** `localFiles` are paths in the working directory, which are never looked up in `baseDirectory`. */
  constructor(
    private readonly baseDirectory: string,
    localFiles: readonly string[],
  ) {
    this.localFiles = [...localFiles];
  }

  /** Call this for the steps in execution order, because a step may use the outputs of earlier steps. */
  resolveCommand(command: readonly string[], cwd: string = '.'): string[] {
    const placeholderIndex = command.findIndex((argument) => /\{(source|output)\}/.test(argument));
    // True while the arguments belong to an interpreter or a launcher, and not to the program that it starts.
    let isLauncherArgument = LAUNCHER.test(basename(command[0]!));
    return command.map((argument, i) => {
      // A bare program name is looked up on the PATH, as a shell does.
      if (i === 0) return /[/\\]/.test(argument) ? (this.findUserPath(argument, cwd) ?? argument) : argument;
      const [, option = '', value = ''] = /^(--?[\w-]+=)?(.*)$/s.exec(argument)!;
      const precedingOption = option || command[i - 1]!;
      if (OUTPUT_OPTION.test(precedingOption)) this.localFiles.push(join(cwd, value));
      const wasLauncherArgument = isLauncherArgument;
      if (isProgramName(argument, precedingOption)) isLauncherArgument = false;
      if (NAME_OPTION.test(precedingOption) && !/[./]/.test(value)) return argument;
      const resolvePath = (path: string): string => {
        const userPath = this.findUserPath(path, cwd);
        if (userPath === undefined) return path;
        const stats = statSync(userPath);
        const isCode =
          wasLauncherArgument &&
          (stats.isDirectory() || SCRIPT_EXTENSION.test(path) || i === 1 || (stats.mode & EXECUTE_PERMISSIONS) !== 0);
        return isCode && (placeholderIndex < 0 || i < placeholderIndex) ? userPath : this.addCopy(userPath, path, cwd);
      };
      return option + value.split(delimiter).map(resolvePath).join(delimiter);
    });
  }

  /** Returns the absolute path of the existing file that the relative `path` names outside the working directory. */
  private findUserPath(path: string, cwd: string): string | undefined {
    const isLocal = this.localFiles.some((file) => (join(cwd, path) + sep).startsWith(file + sep));
    const userPath = resolve(this.baseDirectory, path);
    return path !== '' && !isAbsolute(path) && !isLocal && existsSync(userPath) ? userPath : undefined;
  }

  /** Registers a copy of `userPath`, and returns the argument that names the copy. */
  private addCopy(userPath: string, path: string, cwd: string): string {
    // `.` and its ancestors stand for the working directory.
    if (join(resolve(this.baseDirectory), sep).startsWith(join(userPath, sep))) return '.';
    const isOutside = join(cwd, path).split(sep).includes('..');
    const existingCopy = isOutside ? this.copies.find(({ from }) => from === userPath) : undefined;
    const to =
      existingCopy?.to ??
      (isOutside ? join(`.argument-${this.copies.length}`, basename(userPath)) : join(cwd, path, '.'));
    if (!existingCopy) this.copies.push({ from: userPath, to, linked: false });
    this.localFiles.push(to);
    return isOutside ? join('{dir}', to) : path;
  }
}
