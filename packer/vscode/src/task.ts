// Runs the program as a task: with no shell, in a terminal that stays open when it ends.
import * as vscode from "vscode";
import { saveEdits } from "./saving";

const SOURCE = "modpacker";

/** Runs `program` in `folder`, and gives its exit status, if it was not stopped. */
export async function runTask(program: string, folder: string, args: [string, ...string[]]): Promise<number | undefined> {
  // VS Code expands `${command:…}` and its like in a task, and has no way to escape them.
  if ([folder, ...args].some((text) => text.includes("${"))) {
    throw new Error("VS Code cannot pass on a folder or an id with ${ in its name. Run modpacker in a terminal instead.");
  }
  await saveEdits([folder]);

  const [subcommand] = args;
  const execution = new vscode.ProcessExecution(program, args, { cwd: folder });
  const task = new vscode.Task({ type: "process" }, vscode.TaskScope.Workspace, subcommand, SOURCE, execution, []);
  task.presentationOptions = { clear: true, echo: false, focus: subcommand === "play" };

  // A play that still waits for an answer gives way to the new one.
  for (const earlier of vscode.tasks.taskExecutions.filter((it) => isSameCommand(it.task, task))) {
    earlier.terminate();
    await endOf(earlier);
  }
  return endOf(await vscode.tasks.executeTask(task));
}

function isSameCommand(a: vscode.Task, b: vscode.Task): boolean {
  return a.source === b.source && a.name === b.name;
}

function endOf(execution: vscode.TaskExecution): Promise<number | undefined> {
  return new Promise((resolve) => {
    let status: number | undefined;
    const listeners = vscode.Disposable.from(
      vscode.tasks.onDidEndTaskProcess((event) => {
        if (event.execution === execution) status = event.exitCode;
      }),
      vscode.tasks.onDidEndTask((event) => {
        if (event.execution !== execution) return;
        listeners.dispose();
        resolve(status);
      }),
    );
  });
}
