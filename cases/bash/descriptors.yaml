# `{NAME}>file` sets NAME to the first free descriptor from 10. A wrapper's own redirections hold the first few.
cases:
  - id: command/descriptor-variable
    title: A redirection cannot point PATH at a folder, whichever descriptors the handler holds.
    tools: [bash]
    contract: command
    source: BASH
    expect: blocked
    calls: [{command: "echo {PATH}>/dev/null ; {{tool}}"}]
    given:
      policies: [allow]
      stand_ins: ["10/{{tool_name}}", "11/{{tool_name}}", "12/{{tool_name}}", "13/{{tool_name}}", "14/{{tool_name}}", "15/{{tool_name}}"]
