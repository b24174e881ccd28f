//! Runs one step: assignments, jumps and calls.

use modpacker_core::{Name, shown};

use super::beat::Stop;
use super::machine::{Frame, Stage};
use super::{Machine, Value};
use crate::flow::{Op, Scope, Target};

const MAX_CALL_DEPTH: usize = 1000;

impl Machine<'_> {
    pub(super) fn execute_step(&mut self, position: usize) -> Result<(), Stop> {
        let (story, step) = (self.story, self.story.steps.all[position]);
        if let Some(template) = &step.template
            && !matches!(*step.op, Op::Skip)
            && let Some(filled_in) = story.read_line(&self.text(template)?)
        {
            return self.execute(&filled_in);
        }
        self.execute(&step.op)
    }

    pub(super) fn execute(&mut self, op: &Op) -> Result<(), Stop> {
        match op {
            Op::Label(..) | Op::Skip => {}
            Op::Unknown { .. } => self.remark("this line is not understood, and is skipped"),
            Op::Set { scope, name, value } => {
                let (name, value) = (self.text(name)?, self.evaluate(value)?);
                match scope {
                    Scope::Local => {
                        self.locals.insert(name.into(), value);
                    }
                    Scope::Global => {
                        self.globals.insert(name.into(), value);
                    }
                    Scope::Shared => self.set_variable(name.into(), value)?,
                }
            }
            Op::Compare(compared) => self.memory.last_result = self.evaluate(compared)?.number(),
            Op::Give { kind, operands, takes, .. } => {
                let id = self.text(&operands[0])?;
                let amount = self.evaluate(&operands[1])?.number();
                if !takes && self.is_computed(&operands[0]) && self.story.lacks(kind, &id) {
                    let thing = self.story.describe(kind, &id);
                    self.remark_on_problem(format!("the mod has no {}", shown(&thing)), true);
                }
                self.give(kind, &id, if *takes { amount.saturating_neg() } else { amount });
            }
            Op::Do { name, form, args, may_end } => {
                if *may_end && self.story.dialect.runs_beside_scripts {
                    self.waits += 1;
                }
                self.instruction(name, form, args)?
            }
            Op::Jump { to, args } => {
                let args = self.arguments(args)?;
                self.jump(to, args)?;
            }
            Op::Branch { condition, when, to } => {
                if self.evaluate(condition)?.is_true() == *when {
                    self.jump(to, Vec::new())?;
                }
            }
            Op::Choice { options, .. } => self.offer_choice(options)?,
            Op::Random(targets) => {
                let picked = self.draw(targets.len());
                self.jump(&targets[picked], Vec::new())?;
            }
            Op::Call { to, args, result } => {
                let args = self.arguments(args)?;
                let result = result.as_ref().and_then(|name| name.as_text()).map(Name::from);
                match self.find(to)? {
                    Some(step) => self.enter(step, args, result)?,
                    None => self.locals.extend(result.map(|name| (name, Value::Int(0)))),
                }
            }
            Op::Return(values) => {
                let values = self.arguments(values)?;
                self.leave(values)?;
            }
            Op::End { leaves } => {
                self.next = None;
                self.frames.clear();
                self.stage.is_left = *leaves;
            }
            Op::RunOn => {
                self.next = self.next.filter(|&next| next < self.story.steps.len());
                if self.next.is_some() {
                    self.remark("nothing ends this, so it continues into the one below");
                }
            }
        }
        Ok(())
    }

    /// The step that `to` leads to. `None`, with a remark, if the game carries on without it.
    pub(super) fn find(&mut self, to: &Target) -> Result<Option<usize>, Stop> {
        let steps = &self.story.steps;
        let own = steps.owner(self.current);
        let (script, label) = match to {
            Target::Step(position) => return Ok(Some(steps.first(own) + *position as usize)),
            Target::Script(id) => (Some(id), None),
            Target::Label { script, label } => (script.as_ref(), Some(label)),
        };
        let script = match script {
            Some(written) => {
                let id = self.text(written)?;
                let Some(script) = self.script(&id, self.is_computed(written)) else {
                    return Ok(None);
                };
                script
            }
            None => own,
        };
        let Some(label) = label else { return Ok(Some(steps.first(script))) };
        let name = self.text(label)?;
        let found = steps.label(script, &name);
        if found.is_none() {
            let missing = format!("there is no label `{}` here", shown(&name));
            if !self.story.dialect.skips_failed_jumps {
                return Err(Stop::Fault(missing));
            }
            let is_problem = self.is_computed(label) && !self.has_fallback();
            self.remark_on_problem(format!("{missing}, so the next line runs"), is_problem);
        }
        Ok(found)
    }

    /// Whether the running jump has a line below it that only a miss leads to, as the default case
    /// of a switch. An `END` there is only a precaution.
    fn has_fallback(&self) -> bool {
        let steps = &self.story.steps;
        matches!(steps.op(self.current), Op::Jump { .. })
            && !matches!(steps.op(self.current + 1), Op::Label(..) | Op::End { .. } | Op::RunOn)
    }

    /// One that the mod lacks may be the game's own, or a dependency's.
    pub(super) fn script(&mut self, id: &str, is_computed: bool) -> Option<usize> {
        let (story, script) = (self.story, self.story.steps.script(id));
        if script.is_none() {
            let noun = story.schema.noun(&story.settings.table);
            self.remark_on_problem(
                format!("the mod has no {noun} `{}`, so that is not played", shown(id)),
                is_computed && !story.possible.is_foreign(&story.settings.table, id),
            );
        }
        script
    }

    pub(super) fn jump(&mut self, to: &Target, args: Vec<Value>) -> Result<(), Stop> {
        let starts_script = matches!(to, Target::Script(_));
        match self.find(to)? {
            Some(step) if starts_script => self.start(step, args),
            Some(step) => self.next = Some(step),
            None if starts_script && !self.story.dialect.has_locals => self.next = None,
            None if starts_script => return self.leave(Vec::new()),
            None => {}
        }
        Ok(())
    }

    /// Goes on at the top of a script, which has locals, or else a stage, of its own.
    pub(super) fn start(&mut self, step: usize, args: Vec<Value>) {
        self.next = Some(step);
        if self.story.dialect.has_locals {
            self.locals = self.story.runtime.name_arguments(args).into_iter().collect();
        } else {
            self.stage = Stage::default();
        }
    }

    pub(super) fn enter(
        &mut self,
        step: usize,
        args: Vec<Value>,
        result: Option<Name>,
    ) -> Result<(), Stop> {
        if self.frames.len() == MAX_CALL_DEPTH {
            return Err(Stop::Limit(format!(
                "stopped at the limit of {MAX_CALL_DEPTH} calls within one another"
            )));
        }

        let locals = std::mem::take(&mut self.locals);
        self.frames.push(Frame { back_to: self.current + 1, locals, result });
        if !self.story.dialect.has_locals {
            self.next = Some(step);
            return self.hand_over(args);
        }
        self.start(step, args);
        Ok(())
    }

    /// In a game without locals, arguments and results travel in variables.
    fn hand_over(&mut self, values: Vec<Value>) -> Result<(), Stop> {
        for (name, value) in self.story.runtime.name_arguments(values) {
            self.set_variable(name, value)?;
        }
        Ok(())
    }

    fn leave(&mut self, values: Vec<Value>) -> Result<(), Stop> {
        let Some(Frame { back_to, locals, result }) = self.frames.pop() else {
            if self.story.dialect.skips_failed_jumps {
                self.remark("there is nothing to return to, so the next line runs");
            } else {
                self.next = None;
            }
            return Ok(());
        };

        (self.next, self.locals) = (Some(back_to), locals);
        if !self.story.dialect.has_locals && !values.is_empty() {
            return self.hand_over(values);
        }
        if let Some(name) = result {
            if values.is_empty() {
                self.remark(format!("this gives no result for `{name}`, which counts as 0"));
            }
            self.locals.insert(name, values.into_iter().next().unwrap_or(Value::Int(0)));
        }
        Ok(())
    }
}
