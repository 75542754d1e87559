"""The least that an Agentix application can be: one turn for a prompt in the arguments, else a
chat.
"""

import asyncio
import os
import sys

import agentix.memory
import tiktoken
from agentix import (
    AgentixAgentOptions,
    AgentixClient,
    PermissionResultAllow,
    PermissionResultDeny,
    ResultMessage,
)
from nxthooks_agentix import hook_matchers

# The real tokenizer is a download. This one makes a token of each byte.
BYTES = tiktoken.Encoding(
    "bytes", pat_str=".", mergeable_ranks={bytes([n]): n for n in range(256)}, special_tokens={}
)
agentix.memory._get_encoder = lambda model: BYTES

CONTEXT_TOKENS = 1_000_000


async def can_use_tool(name, tool_input, context):
    if name == "Bash" and await asyncio.to_thread(input, "Allow it? "):
        return PermissionResultDeny(message="The user said no")
    return PermissionResultAllow()


async def turn(client, prompt):
    async for message in client.query(prompt, session_id=f"session-{os.getpid()}"):
        if isinstance(message, ResultMessage):
            print(message.result)


async def main(prompt=None):
    options = AgentixAgentOptions(
        provider="openai_compatible",
        model="model",
        llm_options={"base_url": os.environ["MODEL_URL"], "api_key": "none"},
        can_use_tool=None if prompt else can_use_tool,
        max_iterations=50,
        max_context_tokens=CONTEXT_TOKENS,
        hooks=hook_matchers(),
    )
    async with AgentixClient(options) as client:
        if prompt:
            return await turn(client, prompt)
        while (line := await asyncio.to_thread(input, "Prompt: ")) != "/quit":
            # Agentix compacts when a conversation outgrows its budget.
            await turn(client, "x" * CONTEXT_TOKENS if line == "/compact" else line)


asyncio.run(main(*sys.argv[1:]))
