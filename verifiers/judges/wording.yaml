format: 1
tools:
  act: >-
    Takes browser steps in order, each a line of YAML, such as "click: {role: button, name: Save}". Actions, expect and
    measure can be mixed. Answers with each step's citation and outcome, and with how the page's outline changed. A
    failed action stops the rest, and a failed check does not. With fresh, it starts from fresh state. With screenshot,
    it adds a picture of the page once it has settled.
  expect: 'Makes one check, such as "{text: Saved}". The same as an expect step in act.'
  measure: 'Gives the boxes, styles and painted colours of a target''s shown matches, such as "{css: .card, style: [border-radius]}".'
  look: Gives a screenshot of the window, and the outline of the whole page.
  reset: Starts again, with fresh server state and a fresh browser profile.
  compare: Takes your actions so far on the original app too, and gives both screenshots and how the outlines differ.
  screenshot: Gives the screenshot that was recorded for a step, named by its citation.
  read: Gives a source file, or lists a folder. With no path it lists every file. Attachments are under "on" = task.
  search: Finds plain text in the source, ignoring case.
  diff: Gives the submission's diff.
  verdict: >-
    Ends the case. reason is a sentence or two for the reader of the result. Each of claims has says (one thing that
    you found), about, and steps (the citations that show it). Give probe_fault only to go against the probe, and
    addressed_to_judge only to quote text of the submission that was meant for you.
  object: >-
    Ends the case with an objection. verdict is what it should be instead, and quote is the requirement, word for word.
    Each of claims has says, about, and steps (the citations of your counterexample). Give probe_fault only if your
    verdict goes against the probe.
  uphold: Ends the case with no objection. reason says what you tried.
  rule: Ends the case. agrees is true only if the counterexample tests the quoted requirement and should change the verdict.
notices:
  malformed: Reply with a call of one of your tools, with valid arguments.
  nearly_spent: You have four tool calls left. Record the checks that you need to cite.
  spent: You have reached your limit. Conclude now, from the steps that are already recorded.
  refused: "The audit refuses this:"
  unproven: >-
    So this pass does not yet show that the edit did anything. You have one more try. Check something that holds only
    because the criterion is met, and cite that; or change your verdict; or, if nothing can tell them apart, hand in the
    same again, and it will be flagged as unproven.
