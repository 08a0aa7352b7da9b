"""The field's notation, each spelling with the term that it is read as."""

from itertools import count

import pytest
from papers.notation.said import last, statement, vocabulary

import sgaproof as sga
from sgaproof.errors import InputError

VECTORS = r"\nabla f(x_k) + \nabla h(x^k) + \nabla f(u) + x_{k+1}  =  v"

QUANTITIES = {
    r"x_{k+1} + x_0 + x_{2k} + x_{k-\tau}": "x(k + 1) + x(0) + x(2*k) + x(k - tau)",
    r"x_{k+1/2} + x_{k-\frac12} + x_{-1/2}": "x_half(k) + x_half(k - 1) + x_half(-1)",
    r"u^+ - u_\star + \bar{u}_K + {\bf u}'": "u_plus - u_star + u_bar(K) + u_prime",
    r"\nabla f_{i_k}(u)": "grad(f_i(i_k(k)))(u)",
    r"\nabla f_{\xi^k}(u)": "grad(f_xi(k))(u)",
    r"\nabla f(u; \xi_{k+1}) + \nabla f(u, \xi)": "grad(f_xi(k + 1))(u) + grad(f_xi(k))(u)",
    r"\nabla F_i(u, \xi_i^k) + \nabla F_i(u, \xi_i)": "grad(F_xi(k, i))(u) + grad(F_xi(k, i))(u)",
    r"\nabla_i f(u)": "grad_f(i, u)",
    r"\nabla_y \phi(u, y)": "grad(phi(u))(y)",
    r"\nabla f(u)^\top (u - v) + u^T v + \langle u \mid v \rangle": (
        "dot(grad(f)(u), u - v) + dot(u, v) + dot(u, v)"
    ),
    r"\|u\|_2^2 + \|u\|^2_A + L/2 \|v\|^2": "norm(u)**2 + dot(u, A(u)) + L/2*norm(v)**2",
    r"\|u\|_* \|v\| + \|v\|_2 + \|v\|_1": "norm_dual(u)*norm_any(v) + norm(v) + norm_1(v)",
    r"\operatorname{prox}_{\gamma h}(u) + 0 u": "prox_h(gamma, u) + 0*u",
    r"\mathrm{prox}_{h/L}(u)": "prox_h(1/L, u)",
    r"\Pi_C(u) + \mathrm{Proj}_{K}[v]": "proj_C(u) + proj_K(v)",
    r"D_h(u, v) + \rho(\mu, L)": "D_h(u, v) + rho(mu, L)",
    r"\mathbb{E}_k[f(x_{k+1/2})]": "E[f(x_half(k)) | past(k)]",
    r"\mathbf{E}\{f(x_k) \mid \mathcal{F}_{k-1}\}": "E[f(x(k)) | filtration(k - 1)]",
    r"E[\|x_{k+1}\|^2 | x_k]": "E[norm(x(k + 1))**2 | sigma(x(k))]",
    r"\mathbb{E}_{\xi \sim D} f(u, \xi)": "E[f_xi(k, u) | over_f_xi(k)]",
    r"\mathbb{E}[f(x_k, \xi_k) | \xi_0, \dots, \xi_{k-1}]": "E[f_xi(k, x(k)) | after_f_xi(k - 1)]",
    r"\mathbb{E} \gamma_k f(x_k) \mathbb{E} f(x_0)": "E[gamma(k)*f(x(k))]*E[f(x(0))]",
    r"\mathbb{E}(f(x_k) - 1)^2": "E[(f(x(k)) - 1)**2]",
    r"\mathbb{E}(x_k^T u)^2": "E[dot(x(k), u)**2]",
    r"\operatorname{Var}[x_k]": "E[norm(x(k) - E[x(k)])**2]",
    r"\sum^{K-1}_{k=0} a_k + b": "sum(a(k) for 0 <= k <= K - 1) + b",
    r"\sum_{t=1}^T f_t(x_t) - f_t(u)": "sum(f_k(k, x(k)) - f_k(k, u) for 1 <= k <= T)",
    r"\sum_{0 \le j < K} a_j": "sum(a(k) for 0 <= k <= K - 1)",
    r"\sum_{i \in [n]} a_i \sum_i b_i": "sum(a(k)*sum(b(j) for 1 <= j <= n) for 1 <= k <= n)",
    r"\prod_{j=0}^{k-1} (1 - a_j) b": "product_j(0, k)*b",
    r"f(x_1) + f(x_2) + \dots + f(x_K)": "sum(f(x(k)) for 1 <= k <= K)",
    r"e^{-\mu k} \log_2 n + [a - b]_+": "exp(-mu*k)*log(n)/log(2) + max(a - b, 0)",
    r"\frac12 \sqrt{1 + 4a^2} + \frac{1}{L}(a + b)": "1/2*sqrt(1 + 4*a**2) + 1/L*(a + b)",
    r"(f + h)(u)": "f(u) + h(u)",
    r"\mathbb{1}\{a > 0\}": "1 if a > 0 else 0",
    r"\begin{cases} a, & \text{if } j = k \\ b, & j \ne k. \end{cases}": "a if j == k else b",
}


@pytest.mark.parametrize("latex", QUANTITIES)
def test_a_quantity(latex):
    said = statement(f"{latex}  =  {latex}")
    assert (
        str(vocabulary(VECTORS, f"{latex}  =  {latex}").read(said).term.args[0])
        == QUANTITIES[latex]
    )


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ([r"\|x^{k+1} - x^{(k)}\|  \le  \rho^k \|x^0\| + \rho"], "rho**k*norm(x(0)) + rho"),
        ([r"!V^{k+1}  =  V^k/2", r"V  \le  V^k"], "V_k(k)"),
        ([r"\gamma^k  >  0", r"\gamma  \le  \gamma^k"], "gamma_k(k)"),
        ([r"\|e^k\|  \le  \|e^{k+1}\| e^{-k}"], "norm(e(k + 1))*exp(-k)"),
        ([r"\|x^t\|  \le  f(\bar x^T) + (1 - a)^T"], "f(x_bar(T)) + (1 - a)**T"),
        ([r"\beta_1  \le  \beta_1^t L_f \|w_t\|"], "beta_1**t*L_f*norm(w(t))"),
        ([r"1  \le  \|x(t + 1)\| + \eta(1 + t) + \eta + \|x(t)\|"], "eta*(1 + t)"),
        ([r"\|x_k\|  \le  \|A x_k\| + \|a x_k\|"], "norm(A(x(k))) + norm(a*x(k))"),
        ([r"T(u)  =  u", r"0  \le  \|Tu - Tv\|"], "norm(T(u) - T(v))"),
        ([r"0  \le  \sum_{i=1}^n \sum_{j \ne i} a_j"], "(1 if j != k else 0)*a(j)"),
        ([r"\sum_{i=1}^n a_i  \le  \sum_{i \ne j} a_i a_j"], "for 1 <= j <= n) for 1 <= k <= n)"),
        ([r"v - p  \in  \gamma \partial h(p)"], "(v - p)/gamma in partial_h(p)"),
        ([r"0  \in  \nabla f(p) + \partial h(p)"], "0 - grad(f)(p) in partial_h(p)"),
        ([r"k  =  0, 1, \dots, K - 1"], "0 <= k <= K - 1"),
        ([r"\nabla f(x)  =  \nabla h(x)", "F  =  f + h"], "F(point) == f(point) + h(point)"),
        ([r"\nabla h(v)  =  0", r"v  =  \arg\min_{u \in C} D_h(u, w)"], "D_h(v, w) <= D_h(x, w)"),
        ([r"t + 1 \bmod H  =  0"], "mod(t + 1, H) == 0"),
        ([r"\|g_k\|  \le  2A(f(x_k) - f^*) + M(1 + a)"], "2*A*(f(x(k)) - f_star) + M*(1 + a)"),
        ([r"\|u\|  \le  \|\Delta x_k\| + \|H_k^{-1} u\|"], "norm(Delta_x(k)) + norm(H(k)**-1*u)"),
        ([r"\delta^{k+1}  \le  (1 - \delta) \delta^k + 1"], "(1 - delta)*delta_k(k)"),
        ([r"0  \le  (x - y)' g + g' \nabla f(x)"], "dot(x - y, g) + dot(g, grad(f)(x))"),
        (
            [r"0  \le  D_h(u \| v) + \mathbb{E}[a_k \rvert x_k]"],
            "D_h(u, v) + E[a(k) | sigma(x(k))]",
        ),
        ([r"u  =  \mathrm{prox}_{th}(v)"], "prox_h(t, v)"),
        ([r"\mathbb{E} f(x_t)  \le  E \|x_t\| + E"], "E*norm(x(t)) + E"),
        ([r"E[f(x_t)]  \le  E f(x_0) + \sigma_\xi"], "E[f(x(0))] + sigma_xi"),
        ([r"\|e^*\|_{t,*}  \le  \|(I - A)^k u\|"], "norm(matrix_power(I - A, k)(u))"),
        ([r"u \odot v  =  u \otimes v"], "odot(u, v) == otimes(u, v)"),
        ([r"g_k  =  \nabla f(u; \xi_{k,j})", r"v  =  \nabla f(u; \xi)"], "grad(f_xi(k, j))(u)"),
        ([r"0  \le  \mathbf{E} f(x_k) + P(a_k > 1)"], "E[f(x(k))] + Pr[a(k) > 1]"),
        ([r"\mathbb{E} f(x_k)  \le  \|\mathbf{E} x_k\|"], "norm(E(x(k)))"),
        (
            [r"u  =  \prod_{\mathcal{X}}(v) + \mathrm{prox}_\gamma(v)"],
            "proj_X_cal(v) + prox_gamma(v)",
        ),
        (
            [r"0  \le  \sum_{\substack{i=1 \\ i \ne j}}^n a_i"],
            "(1 if k != j else 0)*a(k) for 1 <= k",
        ),
        ([r"0  \le  \sum_{c=1}^C p_c \|x^{k'}\|"], "sum(p(k)*norm(x(k_prime)) for 1 <= k <= C)"),
        (
            [r"\|v\|  =  1", r"\|u\|  \le  ||u|| \cdot ||v|| + \nabla f(u) v"],
            "*norm(v) + dot(grad(f)(u), v)",
        ),
        ([r"\nabla f(u)  =  0", r"f  \ge  f_*"], "f_star <= f(point)"),
        ([r"f(x, \xi)  =  \|x - \xi\|"], "f_xi(k, x) == norm(x - xi(k))"),
        (
            [r"!x^{k+1}  =  x^k - \gamma^k \nabla f_{v^k}(x^k) + \gamma u"],
            "gamma_k(k)*grad(f_v(k))",
        ),
        ([r"\mathbb{E}_D f(x_k, \xi_k)  \le  1"], "| over_f_xi(k)]"),
        ([r"\|x^r - x^{r-1}\|  \le  T^r + \gamma_b + \gamma_r"], "T(r) + gamma_b + gamma(r)"),
        (["@smooth|f|L", r"f'(u)  =  v"], "grad(f)(u) == v"),
        (["@convex|f", r"f'(u)  =  v"], "f_prime(u) == v"),
        ([r"f(u) - \inf f  \le  f(v) - \min_x f(x)"], "f(u) - f_inf <= f(v) - f_inf"),
        ([r"\mathbb{E}_i \|w_{i+1}\|  \le  \|w_i\|"], "E[norm(w(i + 1)) | past(i)]"),
        ([r"\nabla h(u)  =  0", r"M(u, a)  =  \min_y a h(y - u)"], "min_y(a, u)"),
        ([r"\|F(x)\|  \le  \|(\mathrm{Id} - \gamma F)(x)\|"], "norm(x - gamma*F(x))"),
        ([r"\|y^k\|  \le  y^{\star T} r^k + y^{kT}r^k"], "dot(y_star, r(k)) + dot(y(k), r(k))"),
        ([r"0  \le  \mathbb{E}_{\xi_1^t, \dots, \xi_n^t} f(x_{t+1}, \xi_i^t)"], "| over_f_xi(t)]"),
        ([r"u  =  g(\omega_k, x_k) + H(x_k, Z_k)"], "g_omega(k, x(k)) + H_Z(k, x(k))"),
        ([r"\|X W\|_F  \le  \|W X\|_F"], "norm_F(X*W) <= norm_F(W*X)"),
        ([r"\mathbb{V}[\nabla f_i(u)]  \le  1"], "grad(f(i_k(k)))(u)"),
        (
            [r"\|u\|  \le  \|\Pi_K^{A_t}(u)\| + \max_{y : \|y\| \le 1} h(y)"],
            "proj_K_A(A(t), u)) + max_y",
        ),
        ([r"\mathbb{E}_i f_i(u)  =  f(u)", r"f_i(u)  \ge  L_i"], "L(i) <= f_i(i, u)"),
        ([r"\|x^k\|  \le  1", r"x^{-1}  =  x^0"], "x(-1) == x(0)"),
        ([r"\mathbb{E}_i f_i(u)  =  f(u)", r"g  =  \nabla f_i(u)"], "grad(f_i(i_k(k)))(u)"),
        ([r"h(u) + h  \le  h(1 - L h) + \Omega(u)"], "h*(1 - L*h) + Omega(u)"),
        ([r"0  \le  \mathbb{E}(\|x_k\|^2)^{1/2}"], "sqrt(E[norm(x(k))**2])"),
        ([r"\nabla F_S(w_t)  =  \nabla^{\mathrm{new}}_t"], "grad(F_S)(w(t)) == nabla_new(t)"),
        ([r"\nabla f(u; z_{i_t})  =  \nabla f(u; z_j)"], "(f_z(i_t(t)))(u) == grad(f_z(j))(u)"),
        ([r"1  \le  C(\sigma^2 + \zeta^2)"], "C*(sigma**2 + zeta**2)"),
        ([r"\gamma  \le  \min\{1/2L, D/G\sqrt{T}\}"], "min(1/(2*L), D/(G*sqrt(T)))"),
        ([r"a  \le  \sigma^2/2\mu + 1/n \sum_{i=1}^n b_i"], "sigma**2/(2*mu) + 1/n*sum("),
        ([r"y  =  x - 1/L \nabla f(x)"], "x - 1/L*grad(f)(x)"),
        ([r"\eta \sum_{t=1}^T f(x_t) - f^*  \le  1"], "eta*sum(f(x(k)) - f_star for"),
        ([r"\sum_{t=0}^T a_t  \le  \sum_t b_t + \Sigma_{t=0}^T c_t"], "sum(b(k) for 0 <= k <= T)"),
        ([r"\mathbb{E}[g_t | x_t = x]  =  \nabla f(x)"], "| sigma(x(t))] == grad(f)(x(t))"),
        ([r"\mathbb{E}[g_t | x_{1:t}]  =  \nabla f(x_t)"], "| sigma(x(t))]"),
        ([r"(\nabla f(u), v)  \le  \nabla f(v)^t u"], "dot(grad(f)(u), v) <= dot(grad(f)(v), u)"),
        (
            [r"!z  =  (x, y)", r"!F(z)  =  (y, -x)", r"\langle F(z), z \rangle  =  0 \|x\|"],
            "dot(F_first(x, y), x) + dot(F_second(x, y), y)",
        ),
        ([r"\mathbf{E}(\|x_{k+1}\| \mid x_k)  \le  1"], "E[norm(x(k + 1)) | sigma(x(k))]"),
        ([r"\mathbb{E}_{\xi_t, \zeta_t} \|g_t\|  \le  1"], "over_draws(t)"),
        ([r"\sum_{k \ge 0} a_k  <  +\infty"], "converges"),
        ([r"\nabla h_k(u)  =  0", r"\inf h_k(u)  \le  1"], "h_inf(k) <= 1"),
        ([r"\frac{\partial f(w)}{\partial w}  =  \frac{\partial f}{\partial w}(u)"], "grad(f)(u)"),
        ([r"\frac{\partial f}{\partial x_i}(u)  =  0"], "grad_f(i, u)"),
        ([r"a  \le  \log T \|u\|^* + 2 \log T / T"], "log(T)*norm_dual(u) + 2*log(T)/T"),
        ([r"\|\partial f(x_k; \xi_k)\|  \le  1"], "norm(subgrad_f_xi(k, x(k))) <= 1"),
        ([r"\partial^2 f(u)  \preceq  L I"], "hessian(f)(u) <= L*I"),
        ([r"h(\cdot)  =  \|\cdot - u\|^2"], "h(point) == norm(point - u)**2"),
        ([r"t \text{mod} H  =  0"], "mod(t, H) == 0"),
        ([r"\|u\|  =  1", r"u  \notin  C"], "not"),
        ([r"\|x_i^{r,k+1}\|  \le  \|x_i^{r,k}\|"], "norm(x(k + 1, r, i)) <= norm(x(k, r, i))"),
        ([r"\sum_{t'=t_0}^t a_{t'}  \le  \|x_t\|"], "for t_0 <= k <= t)"),
        ([r"\mathbb{E}[f(x_{k+1}) \mid \sigma(x_0, \dots, x_k)]  \le  1"], "| sigma(x(k))]"),
        (["@deterministic|Q", r"\mathbb{E} \|Q(g_k)\|  \le  1"], "norm(Q_of(g(k)))"),
        ([r"R  =  \max_{f(x) \le f(x_0)} \|x - x^*\|"], "R == max_x"),
        ([r"a  \le  \eta/2 ||u||^2 + ||u||_*"], "eta/2*norm_any(u)**2 + norm_dual(u)"),
        ([r"a  =  \int_1^{-1} \frac{ds}{s^2}"], "a == integral_s"),
        ([r"\mathbb{E} \exp(\|g_k\|^2)  \le  e"], "<= exp(1)"),
        ([r"(x, y)  =  (u, v)"], "x == u and y == v"),
        ([r"\|(x, y) - (u, v)\|^2  \le  1"], "norm(x - u)**2 + norm(y - v)**2 <= 1"),
        ([r"!z  =  (x, y)", r"\|x_k\|  \le  \|z_k\|"], "sqrt(norm(x(k))**2 + norm(y(k))**2)"),
        ([r"!z  =  (x, y)", r"\|z_{k+1}\|  \le  \|z_k\|"], "norm(z(k + 1)) <= norm(z(k))"),
        ([r"a  =  \int_0^1 \nabla f(u + t v)^T v \, dt"], "a == f(u + v) - f(u)"),
        ([r"a  =  \int_0^1 \nabla f(u + t^2 v)^T v \, dt"], "a == integral_t(u, v)"),
        ([r"a  =  \int_0^1 L t \, dt + \int_1^T \frac{ds}{s}"], "a == 1/2*L + log(T)"),
        ([r"a  =  \int_0^1 \frac{ds}{s}"], "a == integral_s"),
        ([r"!z  =  u + t v", r"a  =  \int_0^1 \|z\| dt"], "a == integral_t("),
        ([r"u  =  \mathrm{prox}_{\frac{1}{L} \cdot g}(v)"], "prox_g(1/L, v)"),
        (
            [r"u  =  \mathrm{prox}_{1/L h}(v) + \mathrm{prox}_{t h(\cdot)} v"],
            "/L, v) + prox_h(t, v)",
        ),
        ([r"u  =  \mathrm{prox}_{t \lambda \|\cdot\|_1}(v)"], "prox_norm_1(t*lambda, v)"),
        ([r"u  =  \Pi_{B(0, R)}(v) + \Pi_C v"], "proj_B_0_R(v) + proj_C(v)"),
        ([r"g  =  \nabla \ell(w, (x_i, y_i))"], "ell(z, x(i), y(i))))(w)"),
        ([r"g  =  \nabla (f(x_k))"], "grad(f)(x(k))"),
        ([r"\nabla^2 f  \preceq  L I"], "hessian(f)(point) <= L*I"),
        ([r"\mathbb{E}_{D(t)} \|g_t\|  \le  1"], "| given(t)]"),
        ([r"\mathbb{E}_t [f(x_{t+1}) | x_t]  \le  1"], "| sigma(x(t))]"),
        ([r"a  =  1 + r + r^2 + \dots + r^k"], "sum(r**j for 0 <= j <= k)"),
        ([r"\min\{a_0, \dots, a_k\}  \le  ln(T) + sqrt(T)"], "min_j_dots(k) <= log(T) + sqrt(T)"),
        ([r"\eta_t  =  2/\mu(t + 1)"], "2/(mu*(t + 1))"),
        ([r"\sum_{t=1}^T f(x_t) - f^* T  \le  1"], "<= T) - f_star*T"),
        ([r"!e  =  1/a", r"\log(e)  \le  0"], "log(e) <= 0"),
        ([r"L/k^2  =  O(1/k)"], "L/k**2 <= 100*"),
        ([r"\min_x f(x)  :=  g(x) + 1"], "f(x) == g(x) + 1"),
        ([r"x_k  =  \arg\min_{u \in C} h(u) + \|u\|"], "h(x(k)) + norm(x(k)) <= h(y) + norm(y)"),
    ],
)
def test_use_decides_between_readings(texts, expected):
    assert expected in str(last(*texts).term)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"a  \le  1/2L", "1/(2*L)"),
        (r"a  \le  R^2/2 L", "ambiguous"),
        (r"u  \in  \partial^2 f(x)", "subdifferential"),
        (r"u  \in  \partial f(x, y; \xi)", "subdifferential"),
        (r"h(\cdot, \cdot)  =  \|\cdot\|", "blank"),
        (r"\sum_{i=1}^n f_i(x) - f(x^*)  \le  1", "ambiguous"),
        (r"\gamma  \le  1/2 L", "1/(2*L)"),
        (r"a  \le  R^2/2 \sum_{i=1}^n b_i", "ambiguous"),
        (r"\eta  =  R/L \sqrt{2/T}", "ambiguous"),
        (r"a  \le  e^{-\mu/L k}", "ambiguous"),
        (r"\lambda  \in  \mathbb{C}", "complex"),
        (r"\sum_{t=0}^T f(x_t) - f(x_0)  \le  1", r"`\sum_{t=0}^T (f(x_t) - f(x_0))`"),
        (r"\sum_{i=1}^n a_i + b_i  =  c_i", r"`(\sum_{i=1}^n a_i) + b_i`"),
        (r"\mathbb{E}[\|x_k\|]^2  \le  1", "ambiguous"),
        (r"2{a + b}  =  c", "braces do not show"),
        (r"a  =  O(1/k)", "order of magnitude"),
        (r"R^2/(\gamma T)  =  O(1/T)", "order of magnitude"),
        (r"f(x_k)  =  O(1/k)", "order of magnitude"),
        (r"!\sigma T  =  O(\sqrt{T})", "order of magnitude"),
        (r"\eta  =  1/2\|A\|^2", "ambiguous"),
        (r"(x, y)  \ge  0", "tuple"),
        (r"\|\nabla f\|  \le  \epsilon", "its argument"),
        (r"x  =  (\nabla h)^{-1}(\nabla h(u))", "inverse"),
        (r"\frac{d}{d\eta} f(x - \eta g)  =  0", "derivative"),
        (r"\frac{d}{dt} V(t)  \le  0", "derivative"),
        (r"\mathbb{E}_\xi f(x_{k+1}, \xi)  =  f(x_k, \xi_k)", "or a new one"),
        (r"f(x, \xi)  =  \|x - a\|", "depends on the sample"),
        (r"\mathbb{E}[\|x_k\| \mid W_k]  \le  1", "what this mean is given"),
        (r"a  \approx  b", r"\approx"),
        (r"x  \gets  x - g", "overwritten"),
        (r"a_1 + a_3 + \dots + b_n  =  1", "dots"),
        (r"\sum_s a_s  \le  1", "which values s takes"),
        (r"\nabla f(x, y)  =  0", "in which argument"),
        (r"\nabla f(x)  \le  1", "do not fit"),
        (r"f(x)  =  \begin{cases} a & \text{w.p. } p \\ b & \text{w.p. } q \end{cases}", "add up"),
        ("(" * 500 + "a" + ")" * 500 + "  =  a", "limit"),
        ("{" * 400 + "a" + "}" * 400 + "  =  a", "limit"),
    ],
    ids=count(),
)
def test_what_has_no_single_reading_is_refused(text, cause):
    with pytest.raises(InputError) as refusal:
        last(text)
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (r"\eta  \le  1/2L", 1),
        (r"y  =  x - \partial f(x; \xi_k)", 1),
        (r"y  \in  \partial f(x; \xi_k)", 0),
        (r"a  \le  L/2 \|x\|^2", 1),
        (r"y  =  x - 1/L \nabla f(x)", 0),
        (r"\sum_{t=1}^T f(x_t) - f^*  \le  1", 1),
        (r"\sum_{t=1}^T \eta f(x_t) - f^*  \le  1", 1),
        (r"\frac12 \sum_{t=1}^T f(x_t) - f^*  \le  1", 1),
        (r"\frac1T \sum_{t=1}^T f(x_t) - f^*  \le  1", 0),
        (r"\log(e + a)  \le  e^{a}", 1),
    ],
    ids=count(),
)
def test_what_custom_alone_settles_is_recorded(text, count):
    assert len(last(text).guesses) == count


def test_a_pair_with_a_norm_of_its_own_is_not_taken_apart():
    with pytest.raises(InputError, match="may weigh"):
        last("!z  =  (x, y)", r"!\|z\|^2  =  \|x\|^2/a + \|y\|^2", r"\|x_k\|  \le  \|z_k\|")


def test_a_coin_comes_with_its_probability():
    read = last(
        r"!w_{k+1}  =  \begin{cases} x_k & \text{with probability } p \\"
        r" w_k & \text{else} \end{cases}"
    )
    assert str(read.term) == "w(k + 1) == coin_w(k)*x(k) + (1 - coin_w(k))*w(k)"
    assert [*map(str, read.facts)] == ["E[coin_w(k) | past(k)] == p"]


@pytest.mark.long
def test_the_facts_of_a_least_value_bound_it_only_within_its_range():
    V = vocabulary(bound := r"\min_{0 \le k < K} a_k  \le  a_0")
    read, S = V.read(statement(bound)), sga.Setting()
    least = S.assuming(V.term(r"K \ge 1")).assume(read.facts[0])
    K, inner = V.term("K"), least.setting
    assert inner.prove(read.term, inner.instance(inner.instance(least, K), 0)).status == "proved"
    with pytest.raises(sga.ProofError):
        inner.instance(inner.instance(least, K), K)


def test_a_member_that_is_drawn_elsewhere_may_be_any_member_here():
    V = vocabulary(r"\mathbb{E}_i \nabla f_i(u)  =  \nabla f(u)")
    read = V.read(statement(r"f_i(u)  \ge  0", for_all=("i",)))
    assert (str(read.term), str(read.variables)) == ("f_i(i, u) >= 0", "(i,)")


def test_a_helper_takes_the_variables_that_its_formula_is_stated_for():
    said = statement(r"\inf_u h(u + v) + c  \le  \inf_u c h(u)", for_all=("c", "v"))
    read = vocabulary(r"\nabla h(v)  =  0").read(said)
    assert str(read.term) == "inf_u(v) + c <= inf_u_2(c)"
