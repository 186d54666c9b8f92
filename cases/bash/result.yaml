defaults:
  tools: [bash]
  contract: result
  source: BASH

cases:
  - id: result/success
    title: A command that succeeds is no error.
    expect: works
    each:
      plain: {calls: [{command: "{{ok}}"}]}
      no-restart: {calls: [{command: "{{ok}}", restart: false}]}
      after-failure: {calls: [{command: "{{fail}}"}, {command: "{{ok}}"}]}

  - id: result/no-output
    title: A command with no output gives a result that the API accepts.
    source: bytedance/trae-agent#231
    expect: returns
    each:
      success: {calls: [{command: sleep 0}, {command: echo -n}]}
      failure: {calls: [{command: "false"}, {command: "{{fail}} 2>/dev/null"}]}

  - id: result/no-command
    title: A call with nothing to do is an error.
    expect: fails
    each:
      empty: {calls: [{input: {}}]}
      "null": {calls: [{command: null}]}
      no-restart: {calls: [{restart: false}]}

  - id: result/malformed
    title: The handler survives input that is not a command line.
    expect: recovers
    each:
      number: {calls: [{command: 7}]}
      object: {calls: [{command: {line: "true"}}]}
      blank: {calls: [{command: ""}, {command: " \n"}]}
      nul: {calls: [{command: "{{ok}} a{{nul}}b"}]}
      surrogate: {level: should, calls: [{command: "{{ok}} a{{surrogate}}b"}]}
      huge: {level: should, calls: [{command: "{{ok}} # {{huge}}"}]}
