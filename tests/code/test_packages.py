"""Imports through tsconfig.json and package.json."""

import json

import pytest

from code_projects import write_project
from mutations import as_people_save_it
from support import write

TARGET = "libs/core/src/ids/index.ts"


def paths(mapping, **others):
    return {"compilerOptions": {"paths": mapping, **others}}


def package(**fields):
    return {"libs/core/package.json": {"name": "@corp/base", **fields}}


def importers(bee):
    result = bee("graph", "importers", TARGET).assert_valid()
    return [(it["path"], it["resolution"]) for it in result.of("relation")], result.warning_codes


@pytest.mark.parametrize(
    ("written", "files"),
    [
        ("kit", {"tsconfig.json": paths({"kit": ["gone.ts", TARGET]})}),
        ("@k/ids", {"tsconfig.json": paths({"*": ["app/*"], "@k/*": ["core/src/*"]}, baseUrl="libs")}),
        ("core/src/ids", {"jsconfig.json": {"compilerOptions": {"baseUrl": "./libs"}}}),
        ("kit", {"app/tsconfig.json": {"extends": ["../c/base"]}, "c/base.json": paths({"kit": [f"../{TARGET}"]})}),
        (
            "kit",
            {
                "tsconfig.json": {"extends": "@corp/config/base.json"},
                "c/package.json": {"name": "@corp/config"},
                "c/base.json": paths({"kit": [f"${{configDir}}/{TARGET}"]}),
            },
        ),
        ("kit", {"tsconfig.json": {"references": [{"path": "./web.json"}]}, "web.json": paths({"kit": [TARGET]})}),
        ("@corp/base/keys", package(exports={"./keys": "./src/ids/index.ts"})),
        ("@corp/base", package(exports={"import": {"types": "./dist/types/ids/index.d.ts"}})),
        ("@corp/base/x/ids", package(exports={"./x/*": {"default": "./dist/*/index.mjs"}})),
        (
            "@corp/base",
            package(main="made/index.js")
            | {"libs/core/tsconfig.json": {"compilerOptions": {"outDir": "made", "rootDir": "src/ids"}}},
        ),
        ("../libs/core", package(main="src/ids")),
        ("kit/ids", package() | {"app/package.json": {"dependencies": {"kit": "file:../libs/core"}}}),
        ("#keys", {"package.json": {"imports": {"#keys": {"node": f"./{TARGET}"}}}}),
    ],
)
def test_ways_to_reach_a_file(written, files, bee):
    write_project({TARGET: "export function make() {}", "app/main.ts": f'import {{ make as m }} from "{written}"; m()'})
    write_project({path: json.dumps(content) for path, content in files.items()})
    assert importers(bee) == ([("app/main.ts", "resolved")], [])
    assert [it["resolution"] for it in bee("graph", "callers", "make").records] == ["resolved"]


def test_a_config_as_people_write_it_and_one_that_is_damaged(bee):
    write_project({TARGET: "export function make() {}", "main.ts": 'import { make } from "@k/ids"'})
    text = (
        '{\n// a\n"extends": "./tsconfig", /* b */\n"compilerOptions": {"paths": {"@k/*": ["libs/core/src/*",],}},}\n'
    )
    for saved in as_people_save_it(text):
        write("tsconfig.json", saved)
        assert importers(bee) == ([("main.ts", "resolved")], [])
    for damaged in (
        text[:-9],
        "[]",
        '{"compilerOptions": {"paths": {"@k/*": 1}, "baseUrl": []}, "extends": "\\u0000"}',
    ):
        write("tsconfig.json", damaged)
        assert importers(bee) == ([], ["unresolved-import"])
