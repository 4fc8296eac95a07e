"""A small project in each language.

A comment `=> ID` marks a line with a resolved call of that declaration, and `~> ID` one that matches it by name only.
Every call of a declaration that is marked anywhere is marked.
"""

from support import write

PYTHON = {
    "src/shop/__init__.py": "from .cart import Cart\nfrom . import prices\n",
    "src/shop/prices.py": "def price(sku):\n    return 1\n",
    "src/shop/cart.py": """\
from .prices import price as cost


class Base:
    def __init__(self):
        self.log = Log()

    def total(self):
        return 0

    def report(self):
        self.log.add("x")  # => src/shop/cart.py#Log.add
        return self.total()  # => src/shop/cart.py#Base.total ~> src/shop/cart.py#Cart.total


class Cart(Base):
    def add(self, sku):
        return cost(sku)  # => src/shop/prices.py#price

    def total(self):
        add = print
        add(1)
        return super().total()  # => src/shop/cart.py#Base.total

    @property
    def twin(self) -> "Cart":
        return self


class Log:
    def add(self, text):
        pass


def make():
    return Cart()  # => src/shop/cart.py#Base.__init__
""",
    "tests/test_cart.py": """\
import shop.cart
from shop import *
from shop import prices


def price_test(price, carts: list[Cart], other):
    price("a parameter")
    prices.price("a")  # => src/shop/prices.py#price
    shop.cart.make().twin.add("b")  # => src/shop/cart.py#Cart.add
    for cart in carts:
        cart.add("c")  # => src/shop/cart.py#Cart.add
    other.add("d")  # ~> src/shop/cart.py#Cart.add ~> src/shop/cart.py#Log.add
    seen = set()
    seen.add("cart.add('in a string')")
""",
}

TYPESCRIPT = {
    "src/prices.ts": "export default function price(sku: string) { return 1; }\nexport const tax = (n: number) => n;\n",
    "src/index.ts": 'export { default as priceOf } from "./prices";\nexport * from "./cart.js";\n',
    "src/cart.ts": """\
import cost, * as prices from "./prices";
export interface Sized { size(): number }
export class Log { add(text: string) {} }
export class Cart implements Sized {
  constructor(private log: Log) {}
  add(sku: string): Cart {
    this.log.add(sku); // => src/cart.ts#Log.add
    cost(sku); // => src/prices.ts#price
    return this;
  }
  size() { return [1].map((n) => prices.tax(n)).length; } // => src/prices.ts#tax
}
""",
    "src/view.tsx": """\
import { Cart, Log, priceOf, Sized } from "@/index";
import { tax } from "some-package";
const Row = (props: { n: number }) => <li>{tax(props.n)}</li>;
export function View(sized: Sized, loose: any) {
  const cart = new Cart(new Log()); // => src/cart.ts#Cart.constructor
  cart.add("a")!.size(); // => src/cart.ts#Cart.add => src/cart.ts#Cart.size
  sized.size(); // ~> src/cart.ts#Cart.size
  loose.add(); // ~> src/cart.ts#Cart.add ~> src/cart.ts#Log.add
  { const priceOf = String; priceOf(1); }
  return <Row n={priceOf("a")} />; // => src/view.tsx#Row => src/prices.ts#price
}
""",
}

TYPED_CALLBACKS = {
    "job.ts": """\
export class Job { run() {} }
export class Other { run() {} }
export type Visit = (job: Job) => void;
export interface Maker { make(): Job }
type Factory = { (): Job; start(): Other };
export const Maker: Factory = load();
export function each(name: string, visit: Visit) {}
export function pair(): { first: Job } {}
export function tools() { function tidy() {} return { tidy, clean() {} } }
""",
    "use.ts": """\
import { Job, Maker, each, pair, tools } from "./job";
class Queue<T extends Job> {
  jobs = new Map<string, Job>();
  drain(all: Job[], one: T) {
    each("a", (job) => job.run()); // => job.ts#Job.run
    all.filter(Boolean).forEach(job => job.run()); // => job.ts#Job.run
    this.jobs.get("a")?.run(); // => job.ts#Job.run
    one.run(); // => job.ts#Job.run
    all.map((job, other) => other.run()); // ~> job.ts#Job.run ~> job.ts#Other.run
    later({ done: () => this.drain([], one) }); // => use.ts#Queue.drain
  }
}
const { first } = pair();
first.run(); // => job.ts#Job.run
Maker().run(); // => job.ts#Job.run
Maker.start().run(); // => job.ts#Other.run
tools().clean(); // => job.ts#tools.clean
tools().tidy(); // => job.ts#tools.tidy
function bound(this: Job, typed: import("./job").Other) {
  this.run(); // => job.ts#Job.run
  typed.run(); // => job.ts#Other.run
}
""",
}

JAVASCRIPT = {
    "lib/one.js": "function one() {}\nmodule.exports = one;\n",
    "lib/many.js": """\
function inner() {}
function Queue() {}
Queue.prototype.push = function () {};
Queue.prototype.fill = function () { this.push(); }; // => lib/many.js#Queue.push
const tools = { trim() {} };
module.exports = { outer: inner, Queue, tools, direct() {} };
""",
    "main.js": """\
const first = require("./lib/one");
const many = require("./lib/many");
const { outer: renamed, Queue } = require("./lib/many.js");
first(); // => lib/one.js#one
renamed(); // => lib/many.js#inner
many.direct(); // => lib/many.js#direct
many.tools.trim(); // => lib/many.js#tools.trim
new Queue().push(); // => lib/many.js#Queue.push
[].push(" ".trim());
""",
}

CSHARP = {
    "Shop/Usings.cs": "global using Shop.Tools;\n",
    "Shop/Tools.cs": """\
namespace Shop.Tools {
    public static class Text { public static string Shout(this string text) => text; }
    public class Log { public void Add(string text) {} }
}
""",
    "Shop/Cart.cs": """\
namespace Shop;
public interface ISized { int Size(); }
public partial class Cart : ISized {
    private readonly Log _log = new(); // => Shop/Tools.cs#Shop.Tools.Log
    public Log Log { get; }
    public Cart() {}
    public Cart(int size) {}
    public void Add(string sku) { _log.Add(sku); } // => Shop/Tools.cs#Shop.Tools.Log.Add(string)
    public void Add(int id) { Log?.Add("x"); } // => Shop/Tools.cs#Shop.Tools.Log.Add(string)
    public void Add(string sku, int count, bool gift = false) {
        Add(sku); // => Shop/Cart.cs#Shop.Cart.Add(string)
        Add(count); // => Shop/Cart.cs#Shop.Cart.Add(int)
        Add(Other()); // ~> Shop/Cart.cs#Shop.Cart.Add(int) ~> Shop/Cart.cs#Shop.Cart.Add(string)
    }
    public int Size() => Count<int>(); // => Shop/More.cs#Shop.Cart.Count<T>()
}
""",
    "Shop/More.cs": "namespace Shop { public partial class Cart { int Count<T>() => 0; } }\n",
    "Tests/CartTests.cs": """\
using System.Collections.Generic;
using Shop;
class CartTests {
    void Run(ISized sized, List<Cart> carts, dynamic loose) {
        var cart = new Cart(3); // => Shop/Cart.cs#Shop.Cart.Cart(int)
        cart.Add(7); // => Shop/Cart.cs#Shop.Cart.Add(int)
        foreach (var it in carts) it.Add("a", 2); // => Shop/Cart.cs#Shop.Cart.Add(string,int,bool)
        carts.Add(new Shop.Cart());
        sized.Size(); // ~> Shop/Cart.cs#Shop.Cart.Size()
        loose.Add("a", 2); // ~> Shop/Cart.cs#Shop.Cart.Add(string,int,bool)
        "a".Shout(); // => Shop/Tools.cs#Shop.Tools.Text.Shout(string)
    }
}
""",
}

JAVA = {
    "src/shop/Prices.java": "package shop;\npublic class Prices { public static int of(String sku) { return 1; } }\n",
    "src/shop/Cart.java": """\
package shop;
public class Cart extends Base {
    public Cart(int size) {}
    public Cart add(String sku) { Prices.of(sku); return this; } // => src/shop/Prices.java#Prices.of(String)
    public Cart add(String... skus) { return this; }
    int size() { int count = 0; return count(); } // => src/shop/Cart.java#Base.count()
}
class Base { int count() { return 0; } }
""",
    "src/app/Main.java": """\
package app;
import static shop.Prices.of;
import java.util.List;
import shop.*;
class Main {
    private Cart kept;
    void run(List<String> names) {
        var cart = new Cart(1); // => src/shop/Cart.java#Cart.Cart(int)
        this.kept.add("a", "b"); // => src/shop/Cart.java#Cart.add(String...)
        names.add("a", "b");
        List.of("a");
        names.forEach(name -> of(name)); // => src/shop/Prices.java#Prices.of(String)
        shop.Prices.of("a"); // => src/shop/Prices.java#Prices.of(String)
    }
}
""",
}

GO = {
    "go.mod": "module example.com/shop\n",
    "errors/errors.go": "package errors\n\nfunc New(text string) error { return nil }\n",
    "cart/cart.go": """\
package cart

type Log struct{}

func (l *Log) Write() {}

type Cart struct {
	Log
	lines []Line
}
type Line struct{}
type Sized interface{ Size() int }

func New() (*Cart, error) { return &Cart{}, nil }
func (l Line) Size() int  { return 1 }
""",
    "cart/size.go": """\
package cart

func total() int { return 0 }

func (c *Cart) Size() int {
	total := total() // => cart/size.go#total
	for _, line := range c.lines {
		total += line.Size() // => cart/cart.go#Line.Size
	}
	return total
}
""",
    "main.go": """\
package main

import (
	"errors"
	own "example.com/shop/errors"
	"example.com/shop/cart"
)

func run(sized cart.Sized) {
	c, _ := cart.New() // => cart/cart.go#New
	c.Size()           // => cart/size.go#Cart.Size
	c.Write()          // => cart/cart.go#Log.Write
	sized.Size()       // ~> cart/size.go#Cart.Size ~> cart/cart.go#Line.Size
	errors.New("x")
	own.New("x") // => errors/errors.go#New
}
""",
}

RUST = {
    "Cargo.toml": '[package]\nname = "my-shop"\n',
    "src/lib.rs": "pub mod cart;\nmod prices;\npub use cart::Cart;\n",
    "src/prices/mod.rs": "pub fn price(sku: &str) -> i32 { 1 }\n",
    "src/cart.rs": """\
use crate::prices::{self, price as cost};
pub trait Sized { fn size(&self) -> i32; fn empty(&self) -> bool { true } }
pub struct Cart { log: Box<Log> }
struct Log;
impl Log { fn new() -> Self { Log } fn add(&self) {} }
impl Cart {
    pub fn new() -> Result<Self, ()> { Ok(Cart { log: Box::new(Log::new()) }) } // => src/cart.rs#Log.new
    pub fn add(&self) {
        self.log.add(); // => src/cart.rs#Log.add
        let cost = cost("a"); // => src/prices/mod.rs#price
        super::prices::price("b"); // => src/prices/mod.rs#price
    }
}
impl Sized for Cart { fn size(&self) -> i32 { prices::price("c") } } // => src/prices/mod.rs#price
mod tests {
    use super::*;
    fn adds() { assert_eq!(Cart::new().unwrap().size(), 1); } // => src/cart.rs#Cart.new => src/cart.rs#Cart(Sized).size
}
""",
    "tests/use.rs": """\
use my_shop::{cart::Sized, Cart};
fn run(any: &dyn Sized) -> Result<(), ()> {
    let cart = Cart::new()?; // => src/cart.rs#Cart.new
    cart.add(); // => src/cart.rs#Cart.add
    cart.empty(); // => src/cart.rs#Sized.empty
    any.size(); // ~> src/cart.rs#Cart(Sized).size
    Vec::new();
    Ok(())
}
""",
}

VUE = {
    "notify.ts": "export function flash(text: string) {}\nexport function label() {}\n",
    "Form.vue": """\
<template>
  <p title="flash()">label()</p>
  <button @click="flash('a')">{{ label() }}</button> <!-- => notify.ts#flash => notify.ts#label -->
  <button @click="save">flash()</button> <!-- => Form.vue#save -->
</template>
<script setup lang="ts" generic="T extends Array<string>">
import { flash, label } from "./notify"
function save() { flash("saved") } // => notify.ts#flash
</script>
<style>p { color: flash() }</style>
""",
    "List.svelte": """\
<script>
  import * as notify from "./notify.js";
  notify.label(); // => notify.ts#label
</script>
{#if notify.label()} <!-- => notify.ts#label -->
  <a onclick={() => { notify.flash("a") }}>flash()</a> <!-- => notify.ts#flash -->
{/if}
""",
}

C = {
    "include/cart.h": "int total(int count);\n#define TWICE(n) (2 * total(n)) /* ~> src/cart.c#total */\n",
    "src/cart.c": """\
#include "cart.h"
#include <stdio.h>
static int price(void) { return 1; }
int total(int count) { return count * price(); } /* ~> src/cart.c#price */
""",
    "src/main.c": """\
#include <cart.h>
static int price(void) { return 2; }
int main(void) {
    puts("total(1)");
    return total(price()); /* ~> src/cart.c#total ~> src/main.c#price */
}
""",
}

CPP = {
    "cart.hpp": """\
namespace shop {
class SHOP_API Cart { public: Cart(int size); void add(int id); static Cart *make(); };
struct Log { static Log *make() { return nullptr; } };
template <class T> void move(T it) {}
}
""",
    "cart.cpp": """\
#include "cart.hpp"
namespace shop {
Cart::Cart(int size) { add(size); } // ~> cart.cpp#shop.Cart.add(int)
void Cart::add(int id) { move<int>(id); } // ~> cart.hpp#shop.move(T)
Cart *Cart::make() { return new Cart(1); } // ~> cart.cpp#shop.Cart.Cart(int)
}
TEST(Cart, Adds) {
    shop::Cart cart(2); // ~> cart.cpp#shop.Cart.Cart(int)
    shop::Cart::make()->add(std::move(1)); // ~> cart.cpp#shop.Cart.make() ~> cart.cpp#shop.Cart.add(int)
    shop::Log::make(); // ~> cart.hpp#shop.Log.make()
}
""",
}

RUBY = {
    "lib/shop/cart.rb": """\
module Shop
  class Cart
    attr_reader :lines
    def initialize; end
    def total
      lines.sum # ~> lib/shop/cart.rb#Shop.Cart.lines
    end
    def empty? = total.zero? # ~> lib/shop/cart.rb#Shop.Cart.total
    def note=(text); end
    def self.make = new # ~> lib/shop/cart.rb#Shop.Cart.initialize
  end
end
""",
    "test/cart_test.rb": """\
require "json"
require "shop/cart"
require_relative "../lib/shop/cart"
def check(lines)
  cart = Shop::Cart.new # ~> lib/shop/cart.rb#Shop.Cart.initialize
  total = lines
  cart.note = total # ~> lib/shop/cart.rb#Shop.Cart.note=
  [cart].map(&:total) # ~> lib/shop/cart.rb#Shop.Cart.total
  cart&.empty? # ~> lib/shop/cart.rb#Shop.Cart.empty?
end
""",
}

PHP = {
    "src/Cart.php": """\
<?php
namespace Shop;
function price($sku) { return 1; }
class Cart {
    public function __construct() {}
    public function count() { return count([price('a')]); } // ~> src/Cart.php#Shop.price
    public static function make() { return new static(); } // ~> src/Cart.php#Shop.Cart.__construct
}
""",
    "index.php": """\
<?php
use Shop\\{Cart as Basket};
use Psr\\Log;
require_once __DIR__ . '/src/Cart.php';
$price = new Basket(); // ~> src/Cart.php#Shop.Cart.__construct
$price?->count(); // ~> src/Cart.php#Shop.Cart.count
\\Shop\\Cart::make(); // ~> src/Cart.php#Shop.Cart.make
DateTime::make();
""",
}

KOTLIN = {
    "shop/Cart.kt": """\
package shop
@Suppress("unused")
class Cart(val size: Int) {
    fun add(sku: String) = Prices.of(sku) // ~> shop/Prices.java#Prices.of(String)
}
fun Cart.each(action: () -> Unit) {}
""",
    "shop/Prices.java": """\
package shop;
class Prices {
    static int of(String sku) { return 1; }
    void fill(Cart cart) { cart.add("a"); } // ~> shop/Cart.kt#Cart.add(String)
}
""",
    "app/Main.kt": """\
package app
import shop.Cart as Basket
import shop.*
import kotlin.math.abs
fun main() {
    val cart = Basket(1) // ~> shop/Cart.kt#Cart
    cart.each { cart.add("a") } // ~> shop/Cart.kt#each(()->Unit) ~> shop/Cart.kt#Cart.add(String)
}
""",
}

PROJECTS = {
    "python": PYTHON, "typescript": TYPESCRIPT, "javascript": JAVASCRIPT, "csharp": CSHARP, "java": JAVA, "go": GO,
    "rust": RUST, "vue": VUE, "c": C, "cpp": CPP, "ruby": RUBY, "php": PHP, "kotlin": KOTLIN,
    "typed callbacks": TYPED_CALLBACKS,
}  # fmt: skip


def write_project(files):
    for path, text in files.items():
        write(path, text)
