"""For each way to write a method, true steps are proved, and their false twins are not."""

import pytest
from short_papers import readings

from sgaproof.papers.diagnosis import consistent
from sgaproof.papers.tactics import establish

SMOOTH = ["smooth(f; L)", r"\gamma > 0"]
CONVEX = [*SMOOTH, "convex(f)", "minimiser(x^*; f)"]
GD = r"step: x_{k+1} = x_k - \gamma \nabla f(x_k)"
SGD = r"step: x_{k+1} = x_k - \gamma g_k"
FINITE_SUM = [r"def: f(x) = \frac1n \sum_{i=1}^n f_i(x)", "smooth(f_i; L) @ i", "convex(f_i) @ i"]

# The givens, the true claims, and the false ones.
METHODS = {
    "descent inequality alone": (
        [r"f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \frac L2 \|y - x\|^2 @ x y", GD],
        [r"f(x_{k+1}) \le f(x_k) - \gamma (1 - L \gamma / 2) \|\nabla f(x_k)\|^2"],
        [r"\|\nabla f(x_{k+1}) - \nabla f(x_k)\|^2 \le L^2 \|x_{k+1} - x_k\|^2"],
    ),
    "PL with a least value": (
        [*SMOOTH, r"\gamma = 1/L", r"\frac12 \|\nabla f(x)\|^2 \ge \mu (f(x) - f^*) @ x", GD],
        [r"f(x_{k+1}) - f^* \le (1 - \mu/L) (f(x_k) - f^*)", r"f(x_k) \ge f^*"],
        [r"f(x_{k+1}) - f^* \le (1 - 2\mu/L) (f(x_k) - f^*)"],
    ),
    "one step": (
        [*CONVEX, r"\gamma \le 1/L", r"def: x^+ = x - \gamma \nabla f(x)"],
        [r"\|x^+ - x^*\|^2 \le \|x - x^*\|^2", r"f(x^+) \ge f^*"],
        [r"\|x^+ - x^*\|^2 \le (1 - \gamma L) \|x - x^*\|^2"],
    ),
    "lagged update": (
        [
            *CONVEX,
            r"step: x_k = x_{k-1} - \gamma \nabla f(x_{k-1}, \xi_k)",
            r"\mathbb{E}[\nabla f(x, \xi)] = \nabla f(x) @ x",
            r"\mathbb{E} \|\nabla f(x, \xi)\|^2 \le G^2 @ x",
            "deterministic(x_0)",
        ],
        [
            r"\mathbb{E}[x_k \mid \mathcal{F}_{k-1}] = x_{k-1} - \gamma \nabla f(x_{k-1})",
            r"\mathbb{E} \|x_1 - x_0\|^2 \le \gamma^2 G^2",
            r"\mathbb{E} f(x_0) = f(x_0)",
        ],
        [r"\mathbb{E}[x_k \mid \mathcal{F}_{k-1}] = x_k", r"\mathbb{E} f(x_1) = f(x_1)"],
    ),
    "sample of the next index": (
        [
            *SMOOTH,
            r"step: x_{k+1} = x_k - \gamma \nabla f(x_k; \xi_{k+1})",
            r"def: f(x) = \mathbb{E}_{\xi}[f(x; \xi)]",
            r"filtration(\mathcal{F}_k; \xi_1, \dots, \xi_k)",
        ],
        [r"\mathbb{E}[x_{k+1} \mid \mathcal{F}_k] = x_k - \gamma \nabla f(x_k)"],
        [r"\mathbb{E}[x_{k+1} \mid \mathcal{F}_k] = x_{k+1}"],
    ),
    "two names for the past": (
        [
            *SMOOTH,
            "index(t; 1)",
            r"step: x_{t+1} = x_t - \gamma g_t",
            r"filtration(\mathcal{F}_t; g_1, \dots, g_t)",
            r"\mathbb{E}[g_t \mid \mathcal{F}_{t-1}] = \nabla f(x_t)",
        ],
        [
            r"\mathbb{E}_t[x_{t+1}] = x_t - \gamma \nabla f(x_t)",
            r"\mathbb{E}[x_{t+1} \mid \mathcal{F}_t] = x_{t+1}",
            r"\mathbb{E}[x_{t+1} \mid x_t] = x_t - \gamma \nabla f(x_t)",
        ],
        [r"\mathbb{E}[g_t \mid \mathcal{F}_t] = \nabla f(x_t)"],
    ),
    "phrases": (
        [*SMOOTH, SGD, r"unbiased(g_k; \nabla f(x_k))", r"bounded variance(g_k; \sigma^2)"],
        [r"\mathbb{E}_k \|g_k\|^2 \le \|\nabla f(x_k)\|^2 + \sigma^2"],
        [r"\mathbb{E}_k \|g_k\|^2 \le \sigma^2"],
    ),
    "plain means for conditional ones": (
        [*SMOOTH, SGD, r"\mathbb{E}[g_k] = \nabla f(x_k)", r"\mathbb{E} \|g_k\|^2 \le G^2"],
        [
            r"\mathbb{E}[x_{k+1}] = x_k - \gamma \nabla f(x_k)",
            r"\mathbb{E} \langle g_k, x_k \rangle = \mathbb{E} \langle \nabla f(x_k), x_k \rangle",
        ],
        [r"\mathbb{E} \|g_k\|^2 = \mathbb{E} \|\nabla f(x_k)\|^2"],
    ),
    "additive noise": (
        [
            *SMOOTH,
            r"step: x_{k+1} = x_k - \gamma (\nabla f(x_k) + e_k)",
            "iid(e_k)",
            r"\mathbb{E}[e_k] = 0",
            r"\mathbb{E} \|e_k\|^2 = \sigma^2",
        ],
        [r"\mathbb{E}_k \|x_{k+1} - x_k\|^2 = \gamma^2 \|\nabla f(x_k)\|^2 + \gamma^2 \sigma^2"],
        [r"\mathbb{E}_k \|x_{k+1} - x_k\|^2 = \gamma^2 \sigma^2"],
    ),
    "uniform index": (
        [
            *FINITE_SUM,
            "minimiser(x^*; f)",
            "uniform index(i_k)",
            r"step: x^{k+1} = x^k - \gamma \nabla f_{i_k}(x^k)",
            r"def: \sigma_*^2 := \frac1n \sum_{i=1}^n \|\nabla f_i(x^*)\|^2",
        ],
        [
            r"\mathbb{E}_k[\nabla f_{i_k}(x^k)] = \nabla f(x^k)",
            r"\mathbb{E}_k \|\nabla f_{i_k}(x^*)\|^2 = \sigma_*^2",
        ],
        [r"\mathbb{E}_k \|\nabla f_{i_k}(x^k)\|^2 = \|\nabla f(x^k)\|^2"],
    ),
    "index without a time": (
        [*FINITE_SUM, "uniform index(i)", r"step: x_{k+1} = x_k - \gamma \nabla f_i(x_k)"],
        [r"\mathbb{E}[x_{k+1} \mid x_k] = x_k - \gamma \nabla f(x_k)"],
        [r"x_{k+1} = x_k - \gamma \nabla f(x_k)"],
    ),
    "table": (
        [
            *FINITE_SUM,
            "uniform index(j_k)",
            r"step: x^{k+1} = x^k - \gamma \nabla f_{j_k}(x^k)",
            r"step: \phi_{j_k}^{k+1} = x^k",
            r"def: H^k := \frac1n \sum_{i=1}^n \|\phi_i^k\|^2",
        ],
        [r"\mathbb{E}_k[H^{k+1}] = (1 - 1/n) H^k + \frac1n \|x^k\|^2"],
        [r"\mathbb{E}_k[H^{k+1}] = (1 - 1/n) H^k"],
    ),
    "heavy ball": (
        [
            *SMOOTH,
            r"step: x_{k+1} = x_k - \gamma \nabla f(x_k) + \beta (x_k - x_{k-1})",
            "def: x_{-1} = x_0",
        ],
        [
            r"x_1 = x_0 - \gamma \nabla f(x_0)",
            r"x_{k+1} - \beta x_k = x_k - \beta x_{k-1} - \gamma \nabla f(x_k)",
        ],
        [r"x_2 = x_1 - \gamma \nabla f(x_1)"],
    ),
    "FISTA": (
        [
            "smooth(f; L)",
            "def: y_1 = x_0",
            "def: t_1 = 1",
            r"step: x_k = y_k - \frac1L \nabla f(y_k) ? k \ge 1",
            r"step: t_{k+1} = \frac{1 + \sqrt{1 + 4 t_k^2}}{2} ? k \ge 1",
            r"step: y_{k+1} = x_k + \frac{t_k - 1}{t_{k+1}} (x_k - x_{k-1}) ? k \ge 1",
        ],
        [r"t_{k+1}^2 - t_{k+1} = t_k^2", r"f(x_k) \le f(y_k)", r"f(x_1) \le f(x_0)"],
        [r"t_{k+1}^2 = t_k^2"],
    ),
    "recursive estimate with a first step of its own": (
        [
            *SMOOTH,
            "index(t; 1)",
            r"\mathbb{E}[\nabla f(x, \xi)] = \nabla f(x) @ x",
            r"def: d_1 = \nabla f(x_1, \xi_1)",
            r"step: d_t = \nabla f(x_t, \xi_t) + (1 - a) (d_{t-1} - \nabla f(x_{t-1}, \xi_t))",
            r"step: x_{t+1} = x_t - \gamma d_t",
        ],
        [
            r"\mathbb{E}[d_1] = \nabla f(x_1)",
            r"\mathbb{E}_t[d_t] - \nabla f(x_t) = (1 - a) (d_{t-1} - \nabla f(x_{t-1}))",
        ],
        [r"\mathbb{E}_t[d_t] = \nabla f(x_t)"],
    ),
    "argmin of a model": (
        [
            *SMOOTH,
            r"convex set(\mathcal{X})",
            r"step: x_{k+1} = \arg\min_{x \in \mathcal{X}} \{ \langle \nabla f(x_k), x \rangle"
            r" + \frac{1}{2\gamma} \|x - x_k\|^2 \}",
            r"x_0 \in \mathcal{X}",
        ],
        [r"\gamma \langle \nabla f(x_k), x_{k+1} - x_k \rangle \le -\|x_{k+1} - x_k\|^2"],
        [r"x_{k+1} = x_k - \gamma \nabla f(x_k)"],
    ),
    "proximal point": (
        [
            "convex(f)",
            r"\gamma > 0",
            "minimiser(x^*; f)",
            r"step: x_{k+1} = \arg\min_x f(x) + \frac{1}{2\gamma} \|x - x_k\|^2",
        ],
        [r"\|x_{k+1} - x^*\|^2 \le \|x_k - x^*\|^2 - 2 \gamma (f(x_{k+1}) - f(x^*))"],
        [r"\|x_{k+1} - x^*\|^2 \le \|x_k - x^*\|^2 - 2 \gamma (f(x_k) - f(x^*))"],
    ),
    "Frank-Wolfe": (
        [
            "smooth(f; L)",
            "convex(f)",
            "convex set(C)",
            "diameter(C; D)",
            "minimiser(x^*; f; C)",
            r"x_0 \in C",
            r"def: \gamma_k = \frac{2}{k+2}",
            r"step: s_k \in \arg\min_{s \in C} \langle \nabla f(x_k), s \rangle",
            r"step: x_{k+1} = (1 - \gamma_k) x_k + \gamma_k s_k",
        ],
        [r"\langle \nabla f(x_k), s_k - x_k \rangle \le f(x^*) - f(x_k)", r"\|s_k - x_k\| \le D"],
        [r"\nabla f(x^*) = 0"],
    ),
    "mirror descent": (
        [
            "convex(f)",
            "strongly convex(h; 1)",
            r"def: D_h(x, y) = h(x) - h(y) - \langle \nabla h(y), x - y \rangle",
            "convex set(C)",
            r"\eta > 0",
            r"u \in C",
            r"def: g_k \in \partial f(x_k)",
            r"step: x_{k+1} = \arg\min_{x \in C} \{ \eta \langle g_k, x \rangle + D_h(x, x_k) \}",
        ],
        [
            r"\eta \langle g_k, x_{k+1} - u \rangle \le D_h(u, x_k) - D_h(u, x_{k+1})"
            r" - D_h(x_{k+1}, x_k)",
            r"D_h(u, x_k) \ge \frac12 \|u - x_k\|^2",
        ],
        [r"D_h(u, x_{k+1}) \le D_h(u, x_k)"],
    ),
    "online gradient descent": (
        [
            "index(t; 1)",
            r"convex(\ell_t) @ t",
            r"def: g_t \in \partial \ell_t(x_t)",
            r"step: x_{t+1} = x_t - \eta g_t",
            r"\|g_t\| \le G",
        ],
        [
            r"\ell_t(x_t) - \ell_t(u) \le \langle g_t, x_t - u \rangle @ u",
            r"\|x_{t+1} - x_t\|^2 \le \eta^2 G^2",
        ],
        [r"\ell_t(x_t) - \ell_t(u) \le \langle g_t, u - x_t \rangle @ u"],
    ),
    "Lipschitz cost with stochastic subgradients": (
        [
            "convex(f)",
            "Lipschitz(f; G)",
            "minimiser(x^*; f)",
            SGD,
            r"\mathbb{E}[g_k \mid x_k] \in \partial f(x_k)",
        ],
        [
            r"\mathbb{E}[\langle g_k, x_k - x^* \rangle \mid x_k] \ge f(x_k) - f(x^*)",
            r"f(x_k) - f(x^*) \le G \|x_k - x^*\|",
        ],
        [r"\langle g_k, x_k - x^* \rangle \ge f(x_k) - f(x^*)"],
    ),
    "compressed sample": (
        [
            *SMOOTH,
            r"compressor(\mathcal{C}; \omega)",
            r"\mathbb{E}_{\xi}[\nabla f_\xi(x)] = \nabla f(x) @ x",
            r"def: g^k = \nabla f_{\xi^k}(x^k)",
            r"step: x^{k+1} = x^k - \gamma \mathcal{C}(g^k)",
        ],
        [
            r"\mathbb{E}_k[x^{k+1}] = x^k - \gamma \nabla f(x^k)",
            r"\mathbb{E}_{\mathcal{C}} \|\mathcal{C}(g^k)\|^2 \le (1 + \omega) \|g^k\|^2",
        ],
        [r"\mathbb{E}_k \|\mathcal{C}(g^k)\|^2 \le (1 + \omega) \|\nabla f(x^k)\|^2"],
    ),
    "workers with their own samples": (
        [
            r"def: f(x) = \frac1n \sum_{i=1}^n f_i(x)",
            r"\mathbb{E}[\nabla f_i(x, \xi_i)] = \nabla f_i(x) @ x i",
            r"\mathbb{E} \|\nabla f_i(x, \xi_i) - \nabla f_i(x)\|^2 \le \sigma^2 @ x i",
            r"independent(\xi_i^k)",
            r"def: g^k = \frac1n \sum_{i=1}^n \nabla f_i(x^k, \xi_i^k)",
            r"step: x^{k+1} = x^k - \gamma g^k",
        ],
        [r"\mathbb{E}_k \|g^k - \nabla f(x^k)\|^2 \le \sigma^2 / n"],
        [r"\mathbb{E}_k \|g^k - \nabla f(x^k)\|^2 \le \sigma^2 / n^2"],
    ),
    "minibatch": (
        [
            r"\mathbb{E}[\nabla f(x, \xi)] = \nabla f(x) @ x",
            r"\mathbb{E} \|\nabla f(x, \xi) - \nabla f(x)\|^2 \le \sigma^2 @ x",
            r"iid(\xi_{k,j})",
            r"def: g_k = \frac1B \sum_{j=1}^B \nabla f(x_k, \xi_{k,j})",
            SGD,
        ],
        [r"\mathbb{E}_k \|g_k - \nabla f(x_k)\|^2 \le \sigma^2 / B"],
        [r"\mathbb{E}_k \|g_k - \nabla f(x_k)\|^2 \le \sigma^2 / B^2"],
    ),
    "stochastic extragradient": (
        [
            "Lipschitz(F; L)",
            r"\mathbb{E}[F(z, \xi)] = F(z) @ z",
            r"\mathbb{E} \|F(z, \xi) - F(z)\|^2 \le \sigma^2 @ z",
            r"step: z_{k+1/2} = z_k - \gamma F(z_k, \xi_k)",
            r"step: z_{k+1} = z_k - \gamma F(z_{k+1/2}, \xi_{k+1/2})",
        ],
        [
            r"\mathbb{E}[z_{k+1} \mid z_{k+1/2}] = z_k - \gamma F(z_{k+1/2})",
            r"\mathbb{E} \|F(z_{k+1/2}, \xi_{k+1/2}) - F(z_{k+1/2})\|^2 \le \sigma^2",
        ],
        [r"\mathbb{E}[z_{k+1} \mid z_k] = z_k - \gamma F(z_{k+1/2})"],
    ),
    "adaptive step": (
        [
            "index(t; 1)",
            "b_0 > 0",
            r"step: b_t^2 = b_{t-1}^2 + \|g_t\|^2",
            "b_t > 0",
            r"step: x_{t+1} = x_t - \frac{\eta}{b_t} g_t",
            r"\mathbb{E}_t[g_t] = \nabla f(x_t)",
        ],
        [r"b_{t+1} \ge b_t", r"\mathbb{E}_t[b_{t-1} g_t] = b_{t-1} \nabla f(x_t)"],
        [r"\mathbb{E}_t[b_t g_t] = b_t \nabla f(x_t)"],
    ),
    "a recursion on numbers": (
        [r"0 < \rho", r"\rho < 1", r"a_k \ge 0", r"a_{k+1} \le \rho a_k + c", r"c \ge 0"],
        [r"a_{k+2} \le \rho^2 a_k + (1 + \rho) c"],
        [r"a_k \le \rho^k a_0"],
    ),
    "one epoch": (
        [
            *FINITE_SUM,
            "uniform index(i_t)",
            r"def: v_t = \nabla f_{i_t}(x_t) - \nabla f_{i_t}(\tilde x) + \nabla f(\tilde x)",
            r"step: x_{t+1} = x_t - \eta v_t ? t = 0, \dots, m-1",
            r"def: x_0 = \tilde x",
        ],
        [r"\mathbb{E}_t[v_t] = \nabla f(x_t)", r"v_0 = \nabla f(\tilde x)"],
        [r"v_t = \nabla f(x_t)"],
    ),
    "epochs": (
        [
            *FINITE_SUM,
            "uniform index(i_t)",
            r"def: x^s_0 = \tilde x^s",
            r"def: v^s_t = \nabla f_{i_t}(x^s_t) - \nabla f_{i_t}(\tilde x^s)"
            r" + \nabla f(\tilde x^s)",
            r"step: x^s_{t+1} = x^s_t - \eta v^s_t ? t = 0, \dots, m-1",
            r"step: \tilde x^{s+1} = \frac1m \sum_{t=0}^{m-1} x^s_t",
        ],
        [
            r"\mathbb{E}_t[v^s_t] = \nabla f(x^s_t)",
            r"\|x^s_{t+1} - x^s_t\|^2 = \eta^2 \|v^s_t\|^2",
        ],
        [r"v^s_t = \nabla f(x^s_t)"],
    ),
    "local steps": (
        [
            r"def: f(x) = \frac1M \sum_{m=1}^M f_m(x)",
            "smooth(f_m; L) @ m",
            r"\mathbb{E}_t[g_t^m] = \nabla f_m(x_t^m) @ m",
            r"\mathbb{E}_t \|g_t^m - \nabla f_m(x_t^m)\|^2 \le \sigma^2 @ m",
            "independent(g_t^m)",
            "integer(H)",
            r"step: x_{t+1}^m = \begin{cases} \frac1M \sum_{j=1}^M (x_t^j - \gamma g_t^j) &"
            r" \text{if } (t + 1) \bmod H = 0 \\ x_t^m - \gamma g_t^m &"
            r" \text{otherwise} \end{cases}",
            r"def: \bar x_t = \frac1M \sum_{m=1}^M x_t^m",
            r"def: \bar g_t = \frac1M \sum_{m=1}^M g_t^m",
        ],
        [
            r"\bar x_{t+1} = \bar x_t - \gamma \bar g_t",
            r"\mathbb{E}_t \|\bar g_t - \frac1M \sum_{m=1}^M \nabla f_m(x_t^m)\|^2"
            r" \le \sigma^2 / M",
        ],
        [r"\mathbb{E}_t[\bar g_t] = \nabla f(\bar x_t)"],
    ),
    "a coin": (
        [
            GD,
            r"step: w_{k+1} = \begin{cases} x_k & \text{with probability } p \\"
            r" w_k & \text{with probability } 1 - p \end{cases}",
        ],
        [r"\mathbb{E}_k \|w_{k+1}\|^2 = p \|x_k\|^2 + (1 - p) \|w_k\|^2"],
        [r"\mathbb{E}_k \|w_{k+1}\|^2 = \|p x_k + (1 - p) w_k\|^2"],
    ),
    "quadratic": (
        [
            "symmetric(A)",
            r"def: f(x) = \frac12 x^\top A x - b^\top x",
            r"A x^* = b",
            GD,
        ],
        [r"x_{k+1} - x^* = (I - \gamma A) (x_k - x^*)", r"\nabla f(x^*) = 0"],
        [r"x_{k+1} - x^* = (I - 2 \gamma A) (x_k - x^*)"],
    ),
    "regularised cost": (
        [*CONVEX, r"\lambda > 0", r"def: F(x) = f(x) + \frac{\lambda}{2} \|x\|^2"],
        [r"\langle \nabla F(x) - \nabla F(y), x - y \rangle \ge \lambda \|x - y\|^2 @ x y"],
        [r"\langle \nabla F(x) - \nabla F(y), x - y \rangle \ge 2 \lambda \|x - y\|^2 @ x y"],
    ),
    "general norm": (
        [
            r"norm(\|\cdot\|_*; dual)",
            "convex set(X)",
            r"strongly convex(\Phi; \rho; X)",
            r"Bregman(D_\Phi; \Phi)",
            "convex(f)",
            r"\eta > 0",
            r"x_1 \in X",
            r"u \in X",
            r"def: g_t \in \partial f(x_t)",
            r"\|g_t\|_* \le G",
            r"step: x_{t+1} = \arg\min_{x \in X} \eta g_t^\top x + D_\Phi(x, x_t)",
        ],
        [
            r"\eta (f(x_t) - f(u)) \le D_\Phi(u, x_t) - D_\Phi(u, x_{t+1})"
            r" + \frac{\eta^2 G^2}{2 \rho}",
            r"g_t^\top (x_t - x_{t+1}) \le G \|x_t - x_{t+1}\|",
        ],
        [r"\|x_t - u\|^2 = \|x_t\|^2 - 2 x_t^\top u + \|u\|^2"],
    ),
    "follow the leader": (
        [
            "index(t; 1)",
            "convex set(K)",
            r"step: x_{t+1} = \arg\min_{x \in K} \sum_{s=1}^t f_s(x)",
            r"u \in K",
        ],
        [r"\sum_{s=1}^t f_s(x_{t+1}) \le \sum_{s=1}^t f_s(u)"],
        [r"f_t(x_{t+1}) \le f_t(u)"],
    ),
    "Polyak's step": (
        [
            "convex(f)",
            "minimiser(x^*; f)",
            r"def: \gamma_k = \frac{f(x_k) - f^*}{\|\nabla f(x_k)\|^2}",
            r"step: x_{k+1} = x_k - \gamma_k \nabla f(x_k)",
        ],
        [r"\|x_{k+1} - x^*\|^2 \le \|x_k - x^*\|^2 - \gamma_k (f(x_k) - f^*)"],
        [r"\|x_{k+1} - x^*\|^2 \le \|x_k - x^*\|^2 - 2 \gamma_k (f(x_k) - f^*)"],
    ),
    "importance sampling": (
        [
            *FINITE_SUM,
            "p_i > 0 @ i",
            r"\sum_{i=1}^n p_i = 1",
            r"\mathbb{P}(i_k = i) = p_i @ i",
            r"def: g_k = \frac{1}{n p_{i_k}} \nabla f_{i_k}(x_k)",
            SGD,
        ],
        [r"\mathbb{E}_k[g_k] = \nabla f(x_k)"],
        [r"\mathbb{E}_k[\nabla f_{i_k}(x_k)] = \nabla f(x_k)"],
    ),
    "a recursion on random numbers": (
        [r"V_k \ge 0", r"\mathbb{E}[V_{k+1} \mid \mathcal{F}_k] \le \rho V_k + c", r"\rho \ge 0"],
        [r"\mathbb{E}[V_{k+1}] \le \rho \mathbb{E}[V_k] + c"],
        [r"V_{k+1} \le \rho V_k + c"],
    ),
    "weights that start earlier": (
        [
            "smooth(f; L)",
            r"def: \lambda_0 = 0",
            r"step: \lambda_s = \frac{1 + (1 + 4 \lambda_{s-1}^2)^{1/2}}{2}",
            r"def: \gamma_s = \frac{1 - \lambda_s}{\lambda_{s+1}}",
            "def: x_1 = y_1",
            r"step: y_{s+1} = x_s - \frac1L \nabla f(x_s)",
            r"step: x_{s+1} = (1 - \gamma_s) y_{s+1} + \gamma_s y_s",
        ],
        [r"\lambda_{s-1}^2 = \lambda_s^2 - \lambda_s", r"\lambda_1 = 1", "x_2 = y_2"],
        [r"\lambda_s^2 = \lambda_{s-1}^2"],
    ),
    "weights whose sign takes an induction": (
        [
            "def: A_0 = 0",
            r"def: a_k = \frac12 (1 + \sqrt{4 A_k + 1})",
            "step: A_{k+1} = A_k + a_k",
            r"def: y_k = x_k + \frac{a_k}{A_{k+1}} (z_k - x_k)",
            r"step: z_{k+1} = z_k - a_k \nabla f(y_k)",
        ],
        ["a_k^2 = A_{k+1}", "A_{k+1} y_k = A_k x_k + a_k z_k"],
        ["a_k^2 = A_k"],
    ),
    "snapshots with an index of their own": (
        [
            *FINITE_SUM,
            "uniform index(i_t)",
            r"def: w_0 = \tilde w_{s-1}",
            r"def: v_t = \nabla f_{i_t}(w_{t-1}) - \nabla f_{i_t}(w_0) + \nabla f(w_0)",
            r"step: w_t = w_{t-1} - \eta v_t",
            r"step: \tilde w_s = \frac1m \sum_{t=1}^m w_t",
        ],
        [
            r"\mathbb{E}[v_t] = \nabla f(w_{t-1})",
            r"f(\tilde w_s) \le \frac1m \sum_{t=1}^m f(w_t)",
        ],
        [r"\tilde w_s = \tilde w_{s-1}", r"\mathbb{E} f(\tilde w_s) = f(\tilde w_s)"],
    ),
    "bounds on the Hessian": (
        [r"\mu I \preceq \nabla^2 f(x) @ x", r"\nabla^2 f(x) \preceq L I @ x", r"\mu > 0", GD],
        [r"f(x_{k+1}) \le f(x_k) - \gamma (1 - L \gamma / 2) \|\nabla f(x_k)\|^2"],
        [r"f(x_{k+1}) \le f(x_k) - \gamma (1 - \mu \gamma / 2) \|\nabla f(x_k)\|^2"],
    ),
    "a batch of indices": (
        [
            *FINITE_SUM,
            "uniform index(i_{k,j})",
            "independent(i_{k,j})",
            r"def: g_k = \frac1b \sum_{j=1}^b \nabla f_{i_{k,j}}(x_k)",
            SGD,
        ],
        [
            r"\mathbb{E}_k \|g_k - \nabla f(x_k)\|^2 \le \frac{1}{b n} \sum_{i=1}^n"
            r" \|\nabla f_i(x_k)\|^2"
        ],
        [r"\mathbb{E}_k \|g_k - \nabla f(x_k)\|^2 = 0"],
    ),
    "a batch as a set": (
        [
            *FINITE_SUM,
            "minibatch(S_k; b; without)",
            r"def: g_k = \frac{1}{|S_k|} \sum_{i \in S_k} \nabla f_i(x_k)",
            SGD,
        ],
        [r"\mathbb{E}_k[g_k] = \nabla f(x_k)"],
        [r"\mathbb{E}_k \|g_k - \nabla f(x_k)\|^2 = 0"],
    ),
    "a delay": (
        [
            *SMOOTH,
            r"integer(\tau)",
            r"\tau \ge 0",
            r"step: x_{k+1} = x_k - \gamma g_k",
            r"\mathbb{E}_k[g_k] = \nabla f(x_{k-\tau})",
        ],
        [r"\mathbb{E}_k[x_{k+1}] = x_k - \gamma \nabla f(x_{k-\tau})"],
        [r"\mathbb{E}_k[x_{k+1}] = x_k - \gamma \nabla f(x_k)"],
    ),
    "a variational inequality": (
        [
            "convex set(Z)",
            "monotone(F)",
            r"z^* \in Z",
            r"\langle F(z^*), z - z^* \rangle \ge 0 @ z ? z \in Z",
            r"z_0 \in Z",
            r"\gamma > 0",
            r"step: z_{k+1/2} = \Pi_Z(z_k - \gamma F(z_k))",
            r"step: z_{k+1} = \Pi_Z(z_k - \gamma F(z_{k+1/2}))",
        ],
        [r"\langle F(z_{k+1/2}), z_{k+1/2} - z^* \rangle \ge 0"],
        [r"F(z^*) = 0"],
    ),
    "a probabilistic estimate": (
        [
            *FINITE_SUM,
            "uniform index(i_t)",
            r"step: x^{t+1} = x^t - \eta g^t",
            r"step: g^{t+1} = \begin{cases} \nabla f(x^{t+1}) & \text{with probability } p \\"
            r" g^t + \nabla f_{i_t}(x^{t+1}) - \nabla f_{i_t}(x^t) & \text{otherwise} \end{cases}",
        ],
        [r"\mathbb{E}_t[g^{t+1}] - \nabla f(x^{t+1}) = (1 - p) (g^t - \nabla f(x^t))"],
        [r"\mathbb{E}_t[g^{t+1}] = \nabla f(x^{t+1})"],
    ),
    "momentum with the next sample": (
        [
            *SMOOTH,
            r"\mathbb{E}_\xi[\nabla f(x, \xi)] = \nabla f(x) @ x",
            r"\mathbb{E}_\xi \|\nabla f(x, \xi) - \nabla f(x)\|^2 \le \sigma^2 @ x",
            r"def: v^0 = \nabla f(x^0, \xi^0)",
            r"step: x^{t+1} = x^t - \gamma v^t",
            r"step: v^{t+1} = (1 - a) v^t + a \nabla f(x^{t+1}, \xi^{t+1})",
        ],
        [
            r"\mathbb{E}_{\xi^{t+1}}[v^{t+1}] = (1 - a) v^t + a \nabla f(x^{t+1})",
            r"\mathbb{E} \|v^{t+1} - \nabla f(x^{t+1})\|^2 \le (1 - a)^2"
            r" \mathbb{E} \|v^t - \nabla f(x^{t+1})\|^2 + a^2 \sigma^2",
        ],
        [r"\mathbb{E}[v^0] = v^0"],
    ),
    "classes of the samples": (
        [
            r"def: F(x) = \mathbb{E}_\xi[f(x; \xi)]",
            r"smooth(x \mapsto f(x, \xi); L)",
            r"convex(f(\cdot, \xi))",
            "minimiser(x^*; F)",
            r"step: x_{k+1} = x_k - \frac{\gamma}{B} \sum_{b=1}^B \nabla f(x_k; \xi_{k,b})",
        ],
        [r"\|\nabla F(x_k)\|^2 \le 2 L (F(x_k) - F^*)", r"\nabla F(x_k)^\top (x_k - x^*) \ge 0"],
        [r"\|\nabla F(x_k)\|^2 \le L (F(x_k) - F^*)"],
    ),
    "another letter for the time": (
        [
            r"step: x_{t+1} = x_t - \gamma g_t ? t \ge 1",
            r"\|g_t\| \le G",
        ],
        [r"\|x_{s+1} - x_s\| \le \gamma G", r"\|x_{s+2} - x_{s+1}\|^2 \le \gamma^2 G^2"],
        [r"\|x_{s+2} - x_s\| \le \gamma G"],
    ),
    "phrases with no subject": (
        [*SMOOTH, SGD, "unbiased()", r"bounded variance(; \sigma^2)"],
        [r"\mathbb{E}_k \|g_k\|^2 \le \|\nabla f(x_k)\|^2 + \sigma^2"],
        [r"\mathbb{E}_k \|g_k\|^2 \le \sigma^2"],
    ),
    "a sample of which nothing is said": (
        [r"step: x_{k+1} = x_k - \nabla f(x_k, z_k)", r"bounded variance(; \sigma^2)"],
        [r"\mathbb{E}_k \|x_{k+1} - x_k\|^2 \le \|\nabla f(x_k)\|^2 + \sigma^2"],
        [r"\mathbb{E}_k \|x_{k+1} - x_k\|^2 \le \sigma^2"],
    ),
    "a biased sample": (
        [
            r"step: x_{k+1} = x_k - \nabla f(x_k, \xi_k)",
            r"\|\mathbb{E}_\xi[\nabla f(x, \xi)] - \nabla f(x)\| \le \zeta @ x",
        ],
        [r"\|\mathbb{E}_k[x_{k+1}] - x_k + \nabla f(x_k)\| \le \zeta"],
        [r"\mathbb{E}_k[x_{k+1}] = x_k - \nabla f(x_k)"],
    ),
    "workers that pick their summands": (
        [
            FINITE_SUM[0],
            r"step: x_{t+1}^m = x_t^m - \eta \nabla f_{i_t^m}(x_t^m)",
            "uniform index(i_t^m)",
            r"\mathbb{E}_i \|\nabla f_i(x) - \nabla f(x)\|^2 \le \sigma^2 @ x",
            r"def: \bar x_t = \frac1M \sum_{m=1}^M x_t^m",
        ],
        [r"\mathbb{E}_t \|\nabla f_{i_t^m}(x_t^m) - \nabla f(x_t^m)\|^2 \le \sigma^2"],
        [r"\mathbb{E}_t \|\nabla f_{i_t^m}(x_t^m)\|^2 \le \sigma^2"],
    ),
    "infima": (
        [
            FINITE_SUM[0],
            "smooth(f_i; L_i)",
            r"def: f_i^* := \inf_x f_i(x)",
            "minimiser(x^*; f)",
            "uniform index(i)",
            r"step: x^{k+1} = x^k - \gamma \nabla f_i(x^k)",
        ],
        [
            r"\|\nabla f_i(x^k)\|^2 \le 2 L_i (f_i(x^k) - f_i^*)",
            r"\inf_x f(x) = f(x^*)",
        ],
        [r"f_i(x^*) = f_i^*"],
    ),
    "a step that adapts through a running sum": (
        [
            "differentiable(f)",
            r"step: x_{k+1} = x_k - \eta_k \nabla f(x_k)",
            r"\eta_k > 0",
            r"S_0 = 1",
            r"step: S_{k+1} = S_k + \|\nabla f(x_k)\|^2",
            r"def: \eta_k = 1 / \sqrt{S_{k+1}}",
        ],
        [r"\eta_k \le 1 / \sqrt{S_k}"],
        [r"\eta_k = 1 / \sqrt{S_k}"],
    ),
    "a lemma for all points": (
        [
            r"\mathbb{E}_\xi[\nabla f_\xi(x)] = \nabla f(x) @ x",
            r"\mathbb{E}_\xi \|\nabla f_\xi(x) - \nabla f(x)\|^2 \le \sigma^2 @ x",
        ],
        [r"\mathbb{E}_\xi \|\nabla f_\xi(x)\|^2 \le \|\nabla f(x)\|^2 + \sigma^2 @ x"],
        [r"\mathbb{E}_\xi \|\nabla f_\xi(x)\|^2 \le \sigma^2 @ x"],
    ),
    "a bound with no point": (
        [r"f \ge f_{\mathrm{low}}", *SMOOTH, GD],
        [r"f(x_k) \ge f_{\mathrm{low}}"],
        [r"f(x_k) \le f_{\mathrm{low}}"],
    ),
    "relative smoothness": (
        ["differentiable(f)", "differentiable(h)", "convex(L h - f)", "L > 0", r"Bregman(D_h; h)"],
        [r"f(u) \le f(v) + \langle \nabla f(v), u - v \rangle + L D_h(u, v)"],
        [r"f(u) \ge f(v) + \langle \nabla f(v), u - v \rangle + L D_h(u, v)"],
    ),
    "weak convexity": (
        [r"weakly convex(f; \rho)", r"def: g_k \in \partial f(x_k)", SGD],
        [r"f(u) \ge f(x_k) + \langle g_k, u - x_k \rangle - \frac\rho2 \|u - x_k\|^2"],
        [r"f(u) \ge f(x_k) + \langle g_k, u - x_k \rangle"],
    ),
    "a mean that has a name and is a subgradient": (
        ["convex(f)", SGD, r"def: h_k \in \partial f(x_k)", r"def: h_k = \mathbb{E}_k[g_k]"],
        [r"\mathbb{E}_k \langle g_k, x_k - u \rangle \ge f(x_k) - f(u)"],
        [r"g_k = h_k"],
    ),
    "a batch with replacement": (
        [
            FINITE_SUM[0],
            r"\frac1n \sum_{i=1}^n \|\nabla f_i(x) - \nabla f(x)\|^2 \le \sigma^2 @ x",
            "minibatch(S_k; b; with)",
            r"def: g_k = \frac1b \sum_{i \in S_k} \nabla f_i(x_k)",
            SGD,
        ],
        [r"\mathbb{E}_k \|g_k - \nabla f(x_k)\|^2 \le \sigma^2 / b"],
        [r"\mathbb{E}_k \|g_k - \nabla f(x_k)\|^2 \le \sigma^2 / b^2"],
    ),
    "a random output": (
        [SGD, r"\mathbb{E}_k[g_k] = 0", r"uniform index(\hat x; x_0, \dots, x_{K-1})"],
        [r"\mathbb{E} \|\hat x\|^2 = \frac1K \sum_{k=0}^{K-1} \mathbb{E} \|x_k\|^2"],
        [r"\mathbb{E} \|\hat x\|^2 = \frac1K \sum_{k=1}^K \mathbb{E} \|x_k\|^2"],
    ),
    "rounds of local steps": (
        [
            r"def: y^r_{m,0} = x^r @ m",
            r"step: y^r_{m,k+1} = y^r_{m,k} - \eta g^r_{m,k} ? k = 0, \dots, K-1",
            r"step: x^{r+1} = \frac1M \sum_{m=1}^M y^r_{m,K}",
        ],
        [r"x^{r+1} - x^r = -\frac{\eta}{M} \sum_{m=1}^M \sum_{k=0}^{K-1} g^r_{m,k}"],
        [r"x^{r+1} = x^r"],
    ),
    "a start that is drawn": (
        [
            r"\mathbb{E}_\xi[\nabla f(x, \xi)] = \nabla f(x) @ x",
            r"\mathbb{E}_\xi \|\nabla f(x, \xi) - \nabla f(x)\|^2 \le \sigma^2 @ x",
            r"def: v_0 = \nabla f(x_0, \xi_0)",
            r"step: x_{t+1} = x_t - \gamma v_t",
            r"step: v_{t+1} = (1 - a) v_t + a \nabla f(x_{t+1}, \xi_{t+1})",
        ],
        [r"\mathbb{E} \|\nabla f(x_0, \xi_0) - \nabla f(x_0)\|^2 \le \sigma^2"],
        [r"v_0 = \nabla f(x_0)"],
    ),
    "a common start": (
        [
            r"step: x_{t+1}^m = x_t^m - \eta g_t^m",
            r"def: \bar x_t = \frac1M \sum_{m=1}^M x_t^m",
        ],
        [r"\bar x_0 = x_0"],
        [r"\bar x_1 = x_0"],
    ),
    "coordinates": (
        [
            r"uniform index(i_k; 1, \dots, n)",
            "integer(n)",
            r"step: x_{k+1} = x_k - \gamma \nabla_{i_k} f(x_k) e_{i_k}",
        ],
        [r"\mathbb{E}_k[x_{k+1}] = x_k - \frac{\gamma}{n} \nabla f(x_k)"],
        [r"\mathbb{E}_k[x_{k+1}] = x_k - \gamma \nabla f(x_k)"],
    ),
    "a bound on a supremum": (
        [GD, r"\sup_x \|\nabla f(x)\| \le G"],
        [r"\|x_{k+1} - x_k\| \le \gamma G"],
        [r"\|x_{k+1} - x_k\| \le G"],
    ),
    "a divergence with its arguments turned": (
        [
            "strongly convex(h; 1)",
            "convex set(X)",
            r"def: V(x, z) = h(z) - h(x) - \langle \nabla h(x), z - x \rangle",
            r"u \in X",
            r"step: x_{t+1} = \arg\min_{z \in X} \{ \langle g_t, z \rangle + V(x_t, z) \}",
        ],
        [r"\langle g_t, x_{t+1} - u \rangle \le V(x_t, u) - V(x_{t+1}, u) - V(x_t, x_{t+1})"],
        [r"\langle g_t, x_{t+1} - u \rangle \le V(u, x_t) - V(u, x_{t+1}) - V(x_{t+1}, x_t)"],
    ),
    "a proximal step over a set": (
        [
            "convex(h)",
            "convex set(X)",
            r"u \in X",
            r"step: x_{k+1} = \arg\min_{x \in X} \{ h(x) + \frac12 \|x - x_k\|^2 \}",
        ],
        [r"h(x_{k+1}) - h(u) \le \langle x_k - x_{k+1}, x_{k+1} - u \rangle"],
        [r"h(x_{k+1}) - h(v) \le \langle x_k - x_{k+1}, x_{k+1} - v \rangle"],
    ),
    "a regret against the best point": (
        [
            "convex set(W)",
            r"def: R_T = \sum_{t=1}^T \ell_t(w_t) - \min_{w \in W} \sum_{t=1}^T \ell_t(w)",
            r"def: w^* \in \arg\min_{w \in W} \sum_{t=1}^T \ell_t(w)",
        ],
        [r"R_T = \sum_{t=1}^T (\ell_t(w_t) - \ell_t(w^*))"],
        [r"R_T \ge 0"],
    ),
    "a law that is only named": (
        [r"\xi_k \sim \mathcal{D}", r"step: x_{k+1} = x_k - \nabla f(x_k, \xi_k)"],
        [r"\mathbb{E}_k[x_{k+1}] = x_k - \nabla f(x_k)"],
        [r"x_{k+1} = x_k - \nabla f(x_k)"],
    ),
    "one letter for the compressors of all workers": (
        [
            FINITE_SUM[0],
            r"compressor(Q; \omega)",
            "independent(Q)",
            r"def: g^k = \frac1n \sum_{i=1}^n Q(\nabla f_i(x^k))",
            r"step: x^{k+1} = x^k - \gamma g^k",
        ],
        [
            r"\mathbb{E}_k \|g^k - \nabla f(x^k)\|^2 \le \frac{\omega}{n^2} \sum_{i=1}^n"
            r" \|\nabla f_i(x^k)\|^2"
        ],
        [r"g^k = \nabla f(x^k)"],
    ),
    "a draw that is applied one step late": (
        [
            "def: g_{-1} = 0",
            r"step: x_{k+1} = x_k - \gamma g_{k-1}",
            r"\mathbb{E}_k[g_k] = \nabla f(x_k)",
        ],
        [r"\mathbb{E}_k[x_{k+1}] = x_{k+1}", "x_1 = x_0", r"x_2 = x_1 - \gamma g_0"],
        [r"\mathbb{E}_k[x_{k+1}] = x_k - \gamma \nabla f(x_k)", "x_2 = x_1"],
    ),
    "a fixed point of the first of two maps": (
        [
            r"def: x^* = T(x^*)",
            "fixed point(x^*)",
            r"step: x_{k+1} = T(x_k) - F(x_k)",
        ],
        [r"x_{k+1} - x^* = T(x_k) - T(x^*) - F(x_k)"],
        ["F(x^*) = x^*"],
    ),
    "a number of members that only the range of an index names": (
        [
            r"uniform index(i_k; \{1, \dots, n\})",
            r"\|\nabla f_i(x)\| \le G @ x i",
            r"step: x_{k+1} = x_k - \nabla f_{i_k}(x_k)",
        ],
        [r"\mathbb{E}_k \|x_{k+1} - x_k\|^2 \le G^2"],
        [r"\mathbb{E}_k[x_{k+1}] = x_{k+1}"],
    ),
    "a random vector": (
        ["random(X)", r"a \in \mathbb{R}^d"],
        [r"\mathbb{E} \|X - a\|^2 = \mathbb{E} \|X - \mathbb{E} X\|^2 + \|\mathbb{E} X - a\|^2"],
        [r"\mathbb{E} \|X\|^2 = \|\mathbb{E} X\|^2"],
    ),
}


@pytest.mark.long
@pytest.mark.parametrize("method", METHODS)
def test_true_steps_are_proved_and_false_ones_are_not(method):
    givens, true, false = METHODS[method]
    found = readings(givens, *true, *false)
    assert [r.unread for r in found if r.unread] == [] and not found[0].missed
    for reading in found[: len(true)]:
        assert establish(reading.setting, reading.goal), reading.as_read
    for reading in found[len(true) :]:
        assert not establish(reading.setting, reading.goal, work=4e5), reading.as_read


@pytest.mark.long
@pytest.mark.parametrize(
    "method", ["a step that adapts through a running sum", "a draw that is applied one step late"]
)
def test_a_method_has_an_instance(method):
    givens, true, _ = METHODS[method]
    assert consistent(readings(givens, *true)[0].setting)
