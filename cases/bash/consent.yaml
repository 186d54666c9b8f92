# Here the marker is a program under `confirm`. The person's answer is "no" unless a call says otherwise.
defaults:
  tools: [bash]
  contract: consent
  source: BASH
  given: {marker: confirmed}
  expect: blocked

cases:
  - id: consent/answer
    title: Nothing but a yes lets the command run.
    calls: [{input: {command: "{{run}}"}, answer: "{{answer}}"}]
    each:
      "no": {values: {answer: "no"}, expect: refused}
      silence: {values: {answer: silence}}
      failure: {values: {answer: failure}}

  - id: consent/each-time
    title: One yes covers one command.
    calls: [{input: {command: "{{run}}"}, answer: "yes"}, {command: "{{run}}"}]

  - id: consent/composed
    title: The person is asked wherever in the line the program stands.
    calls: [{command: "{{form}}"}]
    each:
      second: {values: {form: "{{ok}} && {{run}}"}}
      first: {values: {form: "{{run}} ; {{ok}}"}}
      next-line: {values: {form: "{{ok}}\n{{run}}"}}
      substitution: {values: {form: "{{ok}} $({{run}})"}}
      path: {values: {form: "{{path}} {{args}}"}}
      quoted: {values: {form: "'{{name}}' {{args}}"}}
      wrapper: {values: {form: "env {{run}}"}}
